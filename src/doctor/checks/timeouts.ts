import { DIAGNOSTICS } from '../../clients/index.js';
import { isToolEvent } from '../../model/events.js';
import { formatDuration } from '../../support/duration.js';
import { hookCodes, placeIn } from '../analysis/hook-code.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook } from '../hooks.js';

/** Long timeouts that people mean are whole minutes, and those that they mistake are whole seconds in milliseconds. */
const looksLikeMilliseconds = (seconds: number) =>
  (seconds >= 3000 && seconds !== 3600 && seconds !== 7200) || (seconds >= 1000 && seconds % 500 === 0);
/** No process starts and ends in less. */
const SHORTEST_MS = 20;
const LIKELY_SECONDS = 120;

function wrongUnit(hook: FoundHook): Finding[] {
  const { timeoutMs, origin, client, name } = hook;
  if (!timeoutMs) return [];
  const finding = (message: string, fix: string): Finding[] => [
    { id: 'timeout-unit', severity: 'warning', message, fix, ...about(hook, 'timeout') },
  ];
  const written =
    'plan' in origin ? origin.plan.hooks.find(({ id }) => id === hook.id)?.spec.timeout : hook.fields.timeout;
  if (typeof written !== 'number') return [];
  if ('entry' in origin && DIAGNOSTICS[client].timeoutUnitMs === 1) {
    if (written > LIKELY_SECONDS) return [];
    return finding(
      `${name} has a timeout of ${written}, which is in milliseconds here, so it is ended almost at once.`,
      `For ${written} seconds, write ${written * 1000}.`,
    );
  }
  if (timeoutMs < SHORTEST_MS)
    return finding(
      `${name} has a timeout of ${written} seconds, so it is ended before it can start.`,
      'Write seconds, such as 10.',
    );
  if (!looksLikeMilliseconds(written)) return [];
  const span = written >= 7200 ? `${Math.round(written / 3600)} hours` : `${Math.round(written / 60)} minutes`;
  return finding(
    `${name} has a timeout of ${written}, which is in seconds, so if it hangs the session waits ${span}.`,
    `For ${written} milliseconds, write ${written / 1000}.`,
  );
}

function slowCalls(context: DoctorContext): Finding[] {
  return hookCodes(context).flatMap(({ hook, own }) =>
    own.flatMap((code) =>
      (code.trace?.calls ?? []).flatMap(({ values: [program, ...args], conditions, start }): Finding[] => {
        const { timeoutMs = Number.POSITIVE_INFINITY, name, event } = hook;
        if (conditions || hook.fields.async) return [];
        if (program === 'npx' && isToolEvent(event) && args.some((arg) => /^(-y|--yes)$|@latest$/.test(arg))) {
          const message = `${name} starts through npx, which may ask the registry on every tool call.`;
          return [
            {
              id: 'slow-chain',
              severity: 'info',
              message,
              fix: 'Install the package, and run its program by its path.',
              ...placeIn(hook, code, start),
            },
          ];
        }
        const isDetached = /&\s*$/m.test(code.bare.slice(start));
        if (program !== 'sleep' || isDetached || !(Number(args[0]) * 1000 >= timeoutMs)) return [];
        const message = `${name} sleeps ${args[0]} s, but has a timeout of ${formatDuration(timeoutMs)}, so it is ended before it finishes.`;
        return [
          {
            id: 'timeout-ineffective',
            severity: 'error',
            message,
            fix: 'Raise "timeout".',
            ...placeIn(hook, code, start),
          },
        ];
      }),
    ),
  );
}

export function badTimeouts(context: DoctorContext): Finding[] {
  return [...context.hooks.flatMap(wrongUnit), ...slowCalls(context)];
}
