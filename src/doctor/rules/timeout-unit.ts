import { DIAGNOSTICS } from '../../clients/index.js';
import { formOn } from '../../plan/hooks.js';
import { looksLikeMilliseconds } from '../analysis/timeouts.js';
import { about, type FoundHook } from '../hooks.js';
import { defineRule } from '../rule.js';

/** No process starts and ends in less time. */
const SHORTEST_MS = 20;
const LIKELY_SECONDS = 120;
const IN_SECONDS = 'Write seconds, such as 10.';

function writtenTimeout({ origin, id, client, event, fields }: FoundHook): unknown {
  return 'plan' in origin
    ? formOn(
        origin.plan.hooks.find((hook) => hook.id === id),
        client,
        event,
      )?.spec.timeout
    : fields.timeout;
}

interface Mistake {
  problem: string;
  fix: string;
  /** The fix for several such timeouts. */
  forAll: string;
  /** Set for a timeout that is too long, and so costs something only when the hook hangs. */
  wait?: 'long' | 'none';
}

function unitMistake(hook: FoundHook): Mistake | undefined {
  const { timeoutMs, origin, client } = hook;
  const written = writtenTimeout(hook);
  if (timeoutMs && typeof written === 'string' && written.endsWith('ms') && timeoutMs <= LIKELY_SECONDS)
    return {
      problem: `${written}, so it is ended almost at once`,
      fix: `For ${timeoutMs} seconds, write ${timeoutMs}s.`,
      forAll: 'For seconds, write s in place of ms.',
    };
  if (!timeoutMs || typeof written !== 'number') return undefined;
  if ('entry' in origin && DIAGNOSTICS[client].timeoutUnitMs === 1) {
    if (written > LIKELY_SECONDS) return undefined;
    return {
      problem: `${written}, which is in milliseconds here, so it is ended almost at once`,
      fix: `For ${written} seconds, write ${written * 1000}.`,
      forAll: 'Multiply each by 1000, to give it in milliseconds.',
    };
  }
  if (timeoutMs < SHORTEST_MS)
    return { problem: `${written} seconds, so it is ended before it can start`, fix: IN_SECONDS, forAll: IN_SECONDS };
  if (!looksLikeMilliseconds(written)) return undefined;
  const span = written >= 7200 ? `${Math.round(written / 3600)} hours` : `${Math.round(written / 60)} minutes`;
  const isHarmless = hook.fields.async === true || DIAGNOSTICS[client].timeLimitSeconds?.(hook) !== undefined;
  return {
    wait: isHarmless ? 'none' : 'long',
    problem: `${written}, which is in seconds${isHarmless ? '' : `, so if it hangs the session waits ${span}`}`,
    fix: `For ${written} milliseconds, write ${written / 1000}.`,
    forAll: 'Divide each by 1000, to give it in seconds.',
  };
}

export const timeoutUnit = defineRule({
  id: 'timeout-unit',
  // A timeout looks like milliseconds where seconds are meant, or the reverse.
  description: 'A timeout looks as if it is in the wrong unit',
  check: ({ hooks }) =>
    hooks.flatMap((hook) => {
      const mistake = unitMistake(hook);
      if (!mistake) return [];
      return {
        severity: mistake.wait === 'none' ? 'info' : 'warning',
        message: `${hook.name} has a timeout of ${mistake.problem}.`,
        fix: mistake.fix,
        cause: { key: mistake.forAll, fix: mistake.forAll },
        isConditional: mistake.wait !== undefined,
        ...about(hook, 'timeout'),
      };
    }),
});
