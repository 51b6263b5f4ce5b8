// The programs that take seconds, and the time that a hook's code gives them.

import { peel } from '../../../shell/wrappers.js';
import { basename } from '../../../support/path.js';
import { RUNS_CHECK } from '../checks.js';
import { descendants } from '../program/tree.js';
import { constantOf } from '../program/values.js';
import type { Code, ProgramRun } from '../scripts/code.js';

const WAITS = /^(claude .*(-p|--print)\b|codex exec|git( -C \S+)? (push|pull)|(npm|pnpm|yarn|pip3?) (install|ci)\b)/;
const ONLY_NAMES = /^(echo|printf|command|which|type|\[|test|e?grep|git|cat|rm|pkill)$/;
/** A task such as `npm run clean` may take no time. */
const QUICK = /^(ruff|biome)\b|^(p?npm|yarn|bun) run (?!test|build|lint|check|type)/;

/** A check, a model or an upload that the hook waits for. */
export function isSlow({ words, start }: ProgramRun, { trace }: Code): boolean {
  if (trace?.calls.some((call) => call.start === start && call.inBackground)) return false;
  const [program = '', ...args] = peel(words).words;
  const line = [basename(program), ...args].join(' ');
  const command = [basename(program), ...args.slice(0, 2).filter((arg) => /^[\w-]+$/.test(arg))].join(' ');
  return (
    WAITS.test(line) ||
    (!ONLY_NAMES.test(program) && !QUICK.test(line) && !args.includes('--version') && RUNS_CHECK.test(command))
  );
}

/** In milliseconds: the limit of `timeout N`, or the `timeout` option of a library's call. */
export function childLimit({ words, start }: ProgramRun, { program, language }: Code): number | undefined {
  if (!program) return /^g?timeout$/.test(words[0] ?? '') ? Number(words[1]?.replace(/s$/, '')) * 1000 : undefined;
  const options = descendants(program.module.tree.body.statements, true).flatMap((node) =>
    node.kind === 'call' && node.start === start
      ? [...node.named, ...node.args.flatMap((arg) => (arg.kind === 'object' ? arg.fields : []))]
      : [],
  );
  const limit = constantOf(program.flow.valuesOf(options.find(({ key }) => key === 'timeout')?.value));
  return typeof limit === 'number' ? limit * (language === 'python' ? 1000 : 1) : undefined;
}
