import type { Registration } from '../model/registration.js';
import { userScope } from '../store/scope.js';
import { dirname } from '../support/path.js';
import { homeFolder } from '../support/paths.js';
import { shellQuote } from '../support/text.js';
import { findBaseline } from './find.js';

/** Set when these entries call a user's baseline in another folder than this shell's variables lead to. */
export function baselineElsewhere(entries: readonly Registration[]): { message: string; fix: string } | undefined {
  const folder = entries
    .flatMap(({ handler }) => /sh "((?:\$HOME)?\/[^"]*hookctl)\/run"/.exec(String(handler.command))?.[1] ?? [])
    .map((path) => path.replace('$HOME', homeFolder))
    .find((path) => path !== userScope().folder && findBaseline(userScope(path)));
  if (!folder) return undefined;
  return {
    message: `the entries call the baseline in ${folder}, where hookctl's commands do not look in this shell.`,
    fix: `Set XDG_CONFIG_HOME=${shellQuote(dirname(folder))}.`,
  };
}
