import { type DoneCall, doneCallsFile } from '../builtins/done-calls.js';
import { type Digest, digestOf } from '../builtins/recall/digest.js';
import { digestSections, listSection, textSection } from '../builtins/recall/sections.js';
import { refusalsFile } from '../builtins/refusals.js';
import { builtinsIn } from '../builtins/steps.js';
import type { SessionPlace } from '../builtins/types.js';
import { lastText, tracePaths } from '../builtins/wrap-up/traces.js';
import { readRecords } from '../store/ledger.js';
import { workingFolder } from '../support/errors.js';
import { basename } from '../support/path.js';
import { maskText } from '../support/secrets.js';
import { count, oneLine } from '../support/text.js';
import type { OpenSession } from './open-session.js';
import { nameOf } from './session-names.js';

/** A summary of a session for someone who cannot see its transcript. */
export interface Handoff extends Digest {
  session: string;
  client: string;
  startedAt: string;
  endedAt?: string;
  name?: string;
  /** The calls that a gate guards, and that succeeded or may have taken effect. The latest is first. */
  done: DoneCall[];
  /** `reason` is null for a script's block, and its `call` is only the tool. */
  blocked: { time: string; hook: string; call: string; reason: string | null }[];
  /** What the traces of the last wrap-up held. */
  wrapUp: { trace: string; text: string }[];
}

const ROOM = { items: 100, characters: 20_000 };

function blockedCalls({ scope, session, sessionDir, chains }: SessionPlace, problems: string[]): Handoff['blocked'] {
  const stored = refusalsFile(sessionDir).read();
  if (stored === 'damaged') problems.push('The record of blocked calls is damaged.');
  const recording = (['gate', 'workflow'] as const).flatMap((name) => builtinsIn(chains, name).map(({ id }) => id));
  const blocked: Handoff['blocked'] = (typeof stored === 'object' ? stored.refusals : []).map((each) => ({
    ...each,
    call: maskText(String(each.call)),
    reason: maskText(String(each.reason)),
  }));
  let tool = 'a tool';
  for (const record of readRecords(scope)) {
    if (!('session' in record) || record.session !== session || record.event !== 'PreToolUse') continue;
    if (record.kind === 'event') tool = record.subject ?? tool;
    if (record.kind === 'run' && record.outcome === 'blocked' && !recording.includes(record.hook))
      blocked.push({ time: record.time, hook: record.hook, call: tool, reason: null });
  }
  return blocked.sort((a, b) => b.time.localeCompare(a.time));
}

function doneCalls({ sessionDir }: SessionPlace, problems: string[]): DoneCall[] {
  const stored = doneCallsFile(sessionDir).read();
  if (stored === 'damaged') problems.push('The record of the calls that were made is damaged.');
  const calls = typeof stored === 'object' ? stored.calls : [];
  return calls.toReversed().map(({ time, call, isUncertain }) => ({ time, call: maskText(String(call)), isUncertain }));
}

export function handoffOf({ scope, session, sessionDir, chains }: OpenSession): Handoff {
  const project = scope.kind === 'project' ? scope.root : workingFolder();
  const place = { scope, project, session: session.id, sessionDir, chains };
  const digest = digestOf(place);
  const traces = builtinsIn(chains, 'wrap-up').flatMap(({ options }) => tracePaths(options, place));
  return {
    session: session.id,
    client: session.client,
    startedAt: session.startedAt,
    endedAt: session.endedAt,
    ...digest,
    notes: digest.notes.map(({ file, text }) => ({ file, text: maskText(text) })),
    name: nameOf(session),
    done: doneCalls(place, digest.problems),
    blocked: blockedCalls(place, digest.problems),
    wrapUp: traces
      .map((path) => ({ trace: basename(path), text: maskText(lastText(path, sessionDir)) }))
      .filter(({ text }) => text),
  };
}

export function handoffText(handoff: Handoff): string {
  const { session, client, startedAt, endedAt, gates, files, blocked, wrapUp } = handoff;
  const closed = gates.filter(({ open }) => !open).map(({ id, until }) => `${id}: waits for ${until}`);
  const calls = blocked.map(({ call, hook, reason }) => `${call}. ${reason ?? `Blocked by the hook "${hook}".`}`);
  const tracking = files
    ? `It read or wrote ${count(files.tracked, 'file')} with the file tools.`
    : 'Files were not tracked: that needs a hook with "use: recall".';
  return [
    `# Handoff from session ${session}${handoff.name ? ` (${oneLine(handoff.name)})` : ''}`,
    `Client: ${client}. Last started ${startedAt}${endedAt ? `, ended ${endedAt}` : ''}. ${tracking}`,
    ...listSection('Files written', files?.written ?? [], ROOM),
    ...listSection(
      'Guarded calls that were made, the latest first',
      handoff.done.map(({ call, isUncertain }) =>
        isUncertain ? `${call} (it failed or timed out, but may have taken effect)` : call,
      ),
      ROOM,
    ),
    ...listSection('Gates still closed', closed, ROOM),
    ...listSection('Blocked calls, the latest first', calls, ROOM),
    ...digestSections(handoff, ROOM),
    ...wrapUp.map(({ trace, text }) => textSection(`Last wrap-up: ${trace}`, text, ROOM)),
  ].join('\n\n');
}
