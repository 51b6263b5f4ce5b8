import type { FoundHook } from '../hooks.js';

/** The hook's matcher, if it is meant to leave something out. */
export function narrowingMatcher({ matcher = '', event, usesDialect }: FoundHook): string | undefined {
  // To a client that compares a matcher as exact text, a match-all regex is just another text.
  const takesEverything =
    /^\*?$/.test(matcher) || (/^\^?\.[*+]\$?$/.test(matcher) && !(usesDialect && event === 'SessionStart'));
  // The matcher of FileChanged is a list of files.
  return takesEverything || event === 'FileChanged' ? undefined : matcher;
}
