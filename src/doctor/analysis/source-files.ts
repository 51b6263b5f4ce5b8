import { variable } from '../../support/environment.js';
import { valueAt } from '../../support/json.js';
import { type DoctorContext, memoised } from '../context.js';
import type { FoundHook } from '../hooks.js';
import { hookCodes } from './hook-code.js';
import type { Code } from './scripts/code.js';

/** A file of code, with a hook that runs or loads it. */
export interface SourceFile {
  hook: FoundHook;
  code: Code;
  /** Empty for a file that is loaded by another file. */
  runner: string;
  /** All the code of that hook. */
  all: Code[];
}

/** Each file once. A file that is both loaded and run counts as run. */
export const sourceFiles = memoised((context): SourceFile[] => {
  const codes = hookCodes(context);
  const loaded = codes.flatMap(({ hook, all }) => all.map((code) => ({ hook, code, runner: '', all })));
  const launched = codes.flatMap(({ hook, scripts, all }) =>
    scripts.map((code) => ({ hook, code, runner: code.runner, all })),
  );
  const files = [...loaded, ...launched].filter(({ code }) => code.file);
  return [...new Map(files.map((source) => [source.code.file, source])).values()];
});

/** Whether a file may be run with a variable set: by the user, the settings, the hook's entry or its shell code. */
export function mayHaveVariable({ hook, all }: SourceFile, name: string, { env }: DoctorContext): boolean {
  const isGiven = env[name] || variable(name) || valueAt(hook.fields, ['env', name]);
  return Boolean(isGiven) || all.some(({ language, bare }) => language === 'shell' && bare.includes(`${name}=`));
}
