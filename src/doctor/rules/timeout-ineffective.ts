import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { formatDuration } from '../../support/duration.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { looksLikeMilliseconds } from '../analysis/timeouts.js';
import { childLimit, isSlow } from '../analysis/traps/slow-runs.js';
import { placeIn, warningsIn } from '../code-findings.js';
import { about, type FoundHook, isDispatched } from '../hooks.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

/** Few checks need longer. */
const AMPLE_MS = 30_000;
const MOMENT_MS = 2000;
const STARTS_SLOWLY = /^(uv run|poetry run|python[\d.]* -m|npx|curl)\b/;
const DETACHES = /\b(nohup|setsid|disown|detached|Popen|fork|Start-Process)\b|[^&>]& *($|\))/m;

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

/** The hook is ended before the limit that it gives a program, and so cannot report on a slow run. */
function outlivedByChild({ hook, own }: HookCode): RuleFinding[] {
  const { timeoutMs } = hook;
  if (timeoutMs === undefined || hook.fields.async) return [];
  return own.flatMap((code) => {
    const flaws = code.runs
      .filter((run) => isSlow(run, code))
      .flatMap((run) => {
        const limitMs = childLimit(run, code);
        if (!limitMs || limitMs <= timeoutMs) return [];
        return {
          start: run.start,
          problem: `allows a program ${formatDuration(limitMs)}, but the hook has a timeout of ${formatDuration(timeoutMs)}, so a slow run ends it with no result`,
          fix: 'Raise "timeout" above that limit, or lower the limit.',
          isHarmless: timeoutMs >= AMPLE_MS,
        };
      });
    return warningsIn(hook, code, flaws.slice(0, 1));
  });
}

/** Clients wait only a moment for a hook on the session's end, unless an entry asks for more. */
function cutOffAtEnd({ hook, own, events }: HookCode, { hooks, env }: RuleContext): RuleFinding[] {
  if (hook.event !== 'SessionEnd' || events.length > 1 || isDispatched(hook) || hook.fields.async) return [];
  const { title, defaultTimeoutMs } = CLIENTS[hook.client];
  const asked = hooks.flatMap(
    ({ client, event, timeoutMs }) => (client === hook.client && event === hook.event && timeoutMs) || [],
  );
  const capMs = (DIAGNOSTICS[hook.client].timeLimitSeconds?.(hook) ?? Number.POSITIVE_INFINITY) * 1000;
  const limitMs = Math.min(capMs, Math.max(defaultTimeoutMs(hook.event), ...asked));
  const isRaised = Object.keys(env).some((name) => /SESSIONEND.*TIMEOUT/.test(name));
  if (isRaised || limitMs > MOMENT_MS || own.some(({ bare }) => DETACHES.test(bare))) return [];
  const flawsIn = (code: Code) =>
    [
      ...code.runs.filter((run) => isSlow(run, code)),
      ...code.sleeps.filter(({ seconds }) => !hook.timeoutMs && seconds * 1000 > limitMs),
    ]
      .slice(0, 1)
      .map(({ start }) => ({
        start,
        problem: `starts slow work at the session's end, where ${title} ends a hook after ${limitMs / 1000} s, so that work can be cut off`,
        fix: `Start the work in the background with nohup${capMs > MOMENT_MS ? ', or give the hook a "timeout"' : ''}.`,
      }));
  return own.flatMap((code) => warningsIn(hook, code, flawsIn(code))).slice(0, 1);
}

/** The client does not wait for an async hook, whatever its timeout, and ends it on exit. */
function asyncAtEnd({ hook, own, events }: HookCode): RuleFinding[] {
  if (hook.event !== 'SessionEnd' || hook.fields.async !== true || events.length > 1 || hook.usesDialect) return [];
  const takesTime = (code: Code) =>
    code.sleeps.length > 0 || code.runs.some((run) => isSlow(run, code) || STARTS_SLOWLY.test(run.words.join(' ')));
  if (!own.some(takesTime) || own.some(({ bare }) => DETACHES.test(bare))) return [];
  return [
    {
      severity: 'warning',
      message: `${hook.name} is async, so ${CLIENTS[hook.client].title} exits without waiting for it, and its work can be cut off.`,
      fix: 'Remove "async" and give the hook a "timeout", or start the work with nohup.',
      ...about(hook, 'async'),
    },
  ];
}

export const timeoutIneffective = defineRule({
  id: 'timeout-ineffective',
  // The hook sleeps past its timeout, gives a check a longer limit than its own, or starts slow work at the session's
  // end. A timeout that the client caps is a note.
  description: 'A timeout cannot give the hook the time that it needs',
  check: (context) => [
    ...context.hooks.flatMap(overClientLimit),
    ...hookCodes(context).flatMap((each) => [
      ...sleepsPastTimeout(each),
      ...outlivedByChild(each),
      ...cutOffAtEnd(each, context),
      ...asyncAtEnd(each),
    ]),
  ],
});
