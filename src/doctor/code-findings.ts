// How a rule points at a place in a hook's code.

import { displayPath } from '../support/paths.js';
import { lineAndColumn } from '../support/text.js';
import { type Code, linesUpTo } from './analysis/scripts/code.js';
import { isUnreached } from './analysis/unreached.js';
import { brief } from './brief.js';
import { about, type FoundHook } from './hooks.js';
import type { RuleFinding } from './rule.js';

/** Where an offset of some code is: a script's line, or the hook's own. */
export function placeIn(
  hook: FoundHook,
  { file, text }: Code,
  offset: number,
): Pick<RuleFinding, 'hook' | 'file' | 'line' | 'excerpt'> {
  const excerpt = brief(linesUpTo(text, offset, 1), 200);
  if (!file) return { ...about(hook, 'command'), excerpt };
  return { hook: hook.id, file, line: lineAndColumn(text, offset).line, excerpt };
}

/** The name for a piece of code at the start of a sentence. */
export const nameOf = (hook: FoundHook, { file }: Code) => (file ? displayPath(file) : hook.name);

/** What a heuristic saw in some code. */
export interface CodeFlaw {
  start: number;
  /** The rest of a sentence that starts with the code's name. */
  problem: string;
  fix: string;
  /** The hook does its job all the same, so this is only a note. */
  isHarmless?: boolean;
}

/**
 * A heuristic can be wrong, so its findings are warnings and show their line. Undefined stands for no flaw,
 * one that is repeated is shown once, and one that the hook's runs never reach is left out.
 */
export function warningsIn(hook: FoundHook, code: Code, flaws: readonly (CodeFlaw | undefined)[]): RuleFinding[] {
  return flaws
    .filter((flaw) => flaw !== undefined)
    .filter(({ start }) => !isUnreached(start, code, hook))
    .filter((flaw, at, all) => all.findIndex(({ problem }) => problem === flaw.problem) === at)
    .map(({ start, problem, fix, isHarmless }) => ({
      severity: isHarmless ? 'info' : 'warning',
      message: `${nameOf(hook, code)} ${problem}.`,
      fix,
      ...placeIn(hook, code, start),
    }));
}
