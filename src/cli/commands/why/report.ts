import type { BlockedRun } from '../../../history/blocks.js';
import { detailsOf, durationOf, hookData, maskedInput, outcomeOf } from '../../../history/describe.js';
import type { TimelineEvent, TimelineRun } from '../../../history/timeline.js';
import type { RunRecord } from '../../../store/ledger.js';
import { displayPath } from '../../../support/paths.js';
import { count, oneLine } from '../../../support/text.js';
import { localTime } from '../../../support/time.js';
import { estimateTokens, formatTokens } from '../../../support/tokens.js';
import { detail } from '../../detail.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { paint } from '../../output.js';

const paintOutcome = (run: RunRecord, width = 0) =>
  paint(OUTCOME_COLOURS[outcomeOf(run)], outcomeOf(run).padEnd(width));

const describeDetails = (block: BlockedRun) => detailsOf(block).flatMap(([label, text]) => detail(label, text));

export function describeBlock(block: BlockedRun, repeats: number): string[] {
  const { hook, event, time, session } = block.run;
  const when = paint('dim', `${localTime(time)}, session ${oneLine(session).slice(0, 8)}`);
  return [
    `${paint('bold', oneLine(hook))}  ${paintOutcome(block.run)}  ${oneLine(event)}  ${when}`,
    ...describeDetails(block),
    ...detail('before', repeats > 0 ? `The hook failed in the same way ${count(repeats, 'time')}.` : undefined),
  ];
}

/** The explanations of a session's blocks and failures. */
type Explained = ReadonlyMap<RunRecord, BlockedRun>;

function describeRun({ scope, run }: TimelineRun, blocks: Explained): string[] {
  const block = blocks.get(run);
  const remarks = [run.context && `${formatTokens(run.context)} of context`, scope.kind === 'user' && "the user's"];
  const cells = [
    oneLine(run.hook).padEnd(20),
    paintOutcome(run, 7),
    durationOf(run).padStart(7),
    remarks.filter(Boolean).join(', '),
  ];
  return [
    `  ${cells.join('  ')}`.trimEnd(),
    ...(block ? describeDetails(block) : []),
    ...detail('problem', run.malformed),
  ];
}

export function describeEvent({ time, event, subject, runs, notes }: TimelineEvent, blocks: Explained): string[] {
  return [
    `${paint('dim', localTime(time))}  ${paint('bold', oneLine([event, subject].filter(Boolean).join(' ')))}`,
    ...runs.flatMap((run) => describeRun(run, blocks)),
    ...notes.flatMap(({ hook, text }) => detail('note', `${hook}: ${text}`)),
  ];
}

/** The shape of `why --json`. */
export function blockData({ scope, run, reason, place, call }: BlockedRun): object {
  const { time, session, client, event, tool } = run;
  const where = { scope: scope.kind, file: place ? displayPath(place.file) : null, line: place?.line ?? null };
  return {
    time,
    session,
    client,
    event,
    ...hookData(run),
    ...where,
    outcome: outcomeOf(run),
    reason,
    tool,
    input: call && maskedInput(call),
  };
}

export function eventData({ time, event, subject, runs, notes }: TimelineEvent, blocks: Explained): object {
  const hooks = runs.map(({ scope, run }) => ({
    ...hookData(run),
    scope: scope.kind,
    outcome: outcomeOf(run),
    ms: run.isUntimed ? null : run.ms,
    tokens: estimateTokens(run.context ?? 0),
    reason: blocks.get(run)?.reason,
  }));
  return { time, event, subject, hooks, notes: notes.map(({ hook, text }) => ({ hook, text })) };
}
