import { readContext } from '../../../doctor/context.js';
import type { RecordedRun } from '../../../history/client-runs.js';
import { durationOf, hookData } from '../../../history/describe.js';
import { type PastRecord, RunHistory } from '../../../history/recorded.js';
import { notesOnUnrecorded } from '../../../history/unrecorded.js';
import { causeIn } from '../../../records/tally.js';
import type { NoteRecord } from '../../../store/ledger.js';
import { sleep } from '../../../support/deadline.js';
import { maskText } from '../../../support/secrets.js';
import { suggestion } from '../../../support/suggest.js';
import { oneLine } from '../../../support/text.js';
import { localTime } from '../../../support/time.js';
import { detail } from '../../detail.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { EXIT, paint, print, say } from '../../output.js';
import { Progress, READING_RECORDS } from '../../progress.js';
import { scopeFor } from '../../scope.js';
import type { LogOptions } from './command.js';

const POLL_MS = 200;
const LINES_AT_ONCE = 1000;

function asText(record: RecordedRun | NoteRecord): string {
  const head = `${paint('dim', `${localTime(record.time)}  ${oneLine(record.session).slice(0, 8).padEnd(8)}`)}  ${oneLine(record.event).padEnd(16)}  ${oneLine(record.hook).padEnd(20)}`;
  if (record.kind === 'note') return `${head}  ${oneLine(record.text)}`;
  const { outcome, error, stderr, malformed, printed } = record;
  const problem = [error ?? malformed, !printed && stderr && causeIn(stderr)].filter(Boolean).join(': ');
  return [
    `${head}  ${paint(OUTCOME_COLOURS[outcome], outcome.padEnd(7))}  ${durationOf(record).padStart(7)}  ${oneLine(problem)}`.trimEnd(),
    ...detail('stdout', printed?.stdout),
    ...detail('stderr', printed?.stderr),
  ].join('\n');
}

function asJson(run: RecordedRun): string {
  const { time, session, client, via, event, outcome, ms, isUntimed, error, stderr, malformed, printed } = run;
  const output = printed && { stdout: maskText(printed.stdout), stderr: maskText(printed.stderr) };
  const ending = { outcome, ms: isUntimed ? null : ms, error, stderr, malformed, ...output };
  return JSON.stringify({ time, session, client, via, event, ...hookData(run), ...ending });
}

export async function runLog({ json, hook, session, follow, output, ...options }: LogOptions): Promise<number> {
  const scope = await scopeFor(options);
  const { hooks } = await readContext(scope, undefined, { published: true });
  const isWanted = (record: PastRecord): record is RecordedRun | NoteRecord =>
    (record.kind === 'run' || (record.kind === 'note' && !json)) &&
    (!hook || record.hook === hook || (record.kind === 'run' && Boolean(record.candidates?.includes(hook))));
  const progress = new Progress(READING_RECORDS);
  let isFirst = true;
  const onProgress = (done: number, total: number) => isFirst && progress.update(done, total);
  const history = new RunHistory(scope, { session, isWanted, withOutput: output, onProgress });
  const notes = notesOnUnrecorded(hooks.filter(({ id }) => id === (hook ?? id)));
  if (follow) notes.forEach(say);
  let shown = 0;
  for (; isFirst || follow; isFirst = false) {
    if (!isFirst) await sleep(POLL_MS);
    const records = history
      .next(hooks)
      .flatMap((ledger) => ledger.records.filter(isWanted))
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
    progress.clear();
    for (let at = 0; at < records.length; at += LINES_AT_ONCE)
      print(
        records
          .slice(at, at + LINES_AT_ONCE)
          .map((record) => (json ? asJson(record as RecordedRun) : asText(record)))
          .join('\n'),
      );
    shown += records.length;
  }
  if (shown === 0 && !json) say(hook || session ? 'No recorded run matches.' : 'No run is on record here.');
  const ids = [...new Set(hooks.map(({ id }) => id))];
  if (shown === 0 && hook && ids.length > 0 && !ids.includes(hook))
    say(`No hook here is called "${oneLine(hook)}". ${suggestion(hook, ids)}`);
  // With --json, only an empty answer needs explaining.
  if (shown === 0 || !json) notes.forEach(say);
  return EXIT.fine;
}
