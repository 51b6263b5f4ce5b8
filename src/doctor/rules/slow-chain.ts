import { isToolEvent } from '../../model/events.js';
import type { Call } from '../../shell/trace.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { placeIn } from '../code-findings.js';
import { slowRuns } from '../records/slow-runs.js';
import { defineRule, type RuleFinding } from '../rule.js';

const asksRegistry = ({ values: [program, ...args], conditions }: Call) =>
  program === 'npx' && !conditions && args.some((arg) => /^(-y|--yes)$|@latest$/.test(arg));

function throughNpx({ hook, own }: HookCode): RuleFinding[] {
  if (!isToolEvent(hook.event)) return [];
  const { async: isAsync } = hook.fields;
  const pile = isAsync
    ? ' Nothing waits for an async hook or ends it, so in a burst of calls the processes pile up.'
    : '';
  return own.flatMap((code) =>
    (code.trace?.calls ?? []).filter(asksRegistry).map(({ start }) => ({
      severity: isAsync ? 'warning' : 'info',
      message: `${hook.name} starts through npx, which may ask the registry on every tool call.${pile}`,
      fix: 'Install the package, and run its program by its path.',
      ...placeIn(hook, code, start),
    })),
  );
}

export const slowChain = defineRule({
  id: 'slow-chain',
  // Hooks add a second or more to each tool call, prompt or turn, or start through `npx -y`. The latter is a warning if
  // the hook is `async`.
  description: 'Hooks hold up every tool call, prompt or turn',
  check: (context) => [...hookCodes(context).flatMap(throughNpx), ...slowRuns(context)],
});
