import { type FoundHook, protocolOf } from '../hooks.js';

/** The hook's matcher, if it is meant to leave something out. */
export function narrowingMatcher(hook: FoundHook): string | undefined {
  const { matcher = '', event } = hook;
  const isFlawed = () =>
    protocolOf(hook)
      .examineMatcher?.(matcher, event)
      .some(({ flaw }) => flaw);
  // To a client that compares a matcher as exact text, a match-all regex is just another text.
  const takesEverything = /^\*?$/.test(matcher) || (/^\^?\.[*+]\$?$/.test(matcher) && !isFlawed());
  // The matcher of FileChanged is a list of files.
  return takesEverything || event === 'FileChanged' ? undefined : matcher;
}
