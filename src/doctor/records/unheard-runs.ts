// The part of `reply-ignored` that is based on what hooks really printed.

import { rulesOf } from '../../model/events.js';
import type { Unheard } from '../../records/unheard.js';
import { count } from '../../support/text.js';
import { brief } from '../brief.js';
import type { FoundHook } from '../hooks.js';
import type { RuleContext, RuleFinding } from '../rule.js';
import { changedAt } from './entry-ages.js';
import { latestRuns, type PastRun, recordOf, runTimes, trackRecords } from './track-record.js';
import { blame, dayOf, tryAgain, UNTOLD, whoOf } from './wording.js';

function advice({ event }: FoundHook): string {
  const { context, loops, blocks } = rulesOf(event);
  const toModel = context && !loops ? ', or with hookSpecificOutput.additionalContext for the agent' : '';
  return `Reply in JSON with "systemMessage" for the user${toModel}.${blocks ? ' To block, print it on stderr and exit 2.' : ''}`;
}

function describe(unheard: Unheard, latest: PastRun, hook: FoundHook, runs: string): string {
  if ('malformed' in unheard) return `gave a reply that did not take effect in ${runs}: ${unheard.malformed}`;
  const words = brief(recordOf(latest)?.[unheard.stream]?.trim() ?? '', 80);
  const how = unheard.stream === 'stderr' ? 'on stderr and exited 0' : 'as plain text';
  return `printed ${words ? `"${words}"` : 'a message'} ${how} in ${runs}, which on ${hook.event} reaches neither you nor the agent`;
}

export function unheardRuns(context: RuleContext): RuleFinding[] {
  return trackRecords(context).flatMap(({ hooks, parts }): RuleFinding[] => {
    const unheardParts = parts.filter(({ series }) => series.unheard);
    if (unheardParts.length === 0) return [];
    const since = Math.max(...hooks.map((hook) => changedAt(hook, context)));
    const lost = runTimes(unheardParts, since);
    const latest = latestRuns(unheardParts, since).at(-1);
    const unheard = latest?.series.unheard;
    if (!unheard) return [];
    const [hook] = hooks;
    const what = describe(unheard, latest, hook, `${count(lost.length, 'run')} since ${dayOf(lost[0] ?? latest.time)}`);
    const fix = 'malformed' in unheard ? 'Fix the reply.' : advice(hook);
    return [
      {
        severity: 'warning',
        message: `${whoOf(hooks)} ${what}.`,
        fix: `${hooks.length > 1 ? `${UNTOLD} ` : ''}${fix} Try it with ${tryAgain(hook, context)}.`,
        onThisMachine: true,
        lastSeen: latest.time,
        ...blame(hooks),
      },
    ];
  });
}
