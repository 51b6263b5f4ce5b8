import { memoised } from '../context.js';
import type { FoundHook } from '../hooks.js';
import { hookCodes } from './hook-code.js';
import type { Code } from './scripts/code.js';

/** A file of code, with a hook that runs or loads it. */
export interface SourceFile {
  hook: FoundHook;
  code: Code;
  /** Empty for a file that another loads. */
  runner: string;
}

/** Each file once. One that is both loaded and run counts as run. */
export const sourceFiles = memoised((context): SourceFile[] => {
  const codes = hookCodes(context);
  const loaded = codes.flatMap(({ hook, all }) => all.map((code) => ({ hook, code, runner: '' })));
  const launched = codes.flatMap(({ hook, scripts }) => scripts.map((code) => ({ hook, code, runner: code.runner })));
  const files = [...loaded, ...launched].filter(({ code }) => code.file);
  return [...new Map(files.map((source) => [source.code.file, source])).values()];
});
