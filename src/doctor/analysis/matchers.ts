import type { FoundHook } from '../hooks.js';

/** The hook's matcher, if it is meant to leave something out and follows the canonical protocol's rules. */
export function narrowingMatcher({ matcher = '', event, usesDialect }: FoundHook): string | undefined {
  const takesEverything = /^(\*?|\^?\.[*+]\$?)$/.test(matcher);
  // The matcher of FileChanged is a list of files.
  return usesDialect || takesEverything || event === 'FileChanged' ? undefined : matcher;
}
