import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { formatDuration } from '../../support/duration.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { looksLikeMilliseconds } from '../analysis/timeouts.js';
import { placeIn } from '../code-findings.js';
import { about, type FoundHook } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

function overClientLimit(hook: FoundHook): RuleFinding[] {
  const diagnostics = DIAGNOSTICS[hook.client];
  const limit = diagnostics.timeLimitSeconds?.(hook);
  const { timeout } = hook.fields;
  if (limit === undefined || typeof timeout !== 'number') return [];
  const seconds = timeout * (diagnostics.timeoutUnitMs / 1000);
  // A timeout that was meant as milliseconds may ask for no more than the limit.
  if (seconds <= limit || (looksLikeMilliseconds(seconds) && seconds / 1000 <= limit)) return [];
  return [
    {
      // Nothing is lost while the hook ends in time, and `hook-failing` reports one that does not.
      severity: 'info',
      message: `${hook.name} has a timeout of ${seconds} s, but ${CLIENTS[hook.client].title} ends it after ${limit} s.`,
      fix: 'Start long work in the background, or move it to Stop.',
      cause: { key: String(limit) },
      ...about(hook, 'timeout'),
    },
  ];
}

function sleepsPastTimeout({ hook, own }: HookCode): RuleFinding[] {
  const { timeoutMs = Number.POSITIVE_INFINITY } = hook;
  if (hook.fields.async) return [];
  // Code is listed before the code that it starts, and may start that in the background.
  const last = own.findIndex(({ trace }) => trace?.calls.some(({ inBackground }) => inBackground));
  return own.slice(0, last < 0 ? undefined : last + 1).flatMap((code) =>
    code.sleeps
      .filter(({ seconds }) => seconds * 1000 >= timeoutMs)
      .map(({ seconds, start }) => ({
        severity: 'error',
        message: `${hook.name} sleeps ${seconds} s, but has a timeout of ${formatDuration(timeoutMs)}, so it is ended before it finishes.`,
        fix: 'Raise "timeout".',
        ...placeIn(hook, code, start),
      })),
  );
}

export const timeoutIneffective = defineRule({
  id: 'timeout-ineffective',
  // The hook sleeps past its timeout, in shell or Python and not in the background, or the client caps the timeout,
  // which is a note.
  description: 'A timeout cannot give the hook the time that it needs',
  check: (context) => [...context.hooks.flatMap(overClientLimit), ...hookCodes(context).flatMap(sleepsPastTimeout)],
});
