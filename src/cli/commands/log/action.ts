import { noteOnDirectHooks } from '../../../history/unrecorded.js';
import { type Cursor, type LedgerRecord, type NoteRecord, type RunRecord, readRecords } from '../../../store/ledger.js';
import { sleep } from '../../../support/deadline.js';
import { formatDuration } from '../../../support/duration.js';
import { oneLine } from '../../../support/text.js';
import { localTime } from '../../../support/time.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { EXIT, paint, print, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import { hintAtUser } from '../../user-hint.js';
import type { LogOptions } from './command.js';

const POLL_MS = 200;

function asText(record: RunRecord | NoteRecord): string {
  const head = `${paint('dim', `${localTime(record.time)}  ${oneLine(record.session).slice(0, 8).padEnd(8)}`)}  ${oneLine(record.event).padEnd(16)}  ${oneLine(record.hook).padEnd(20)}`;
  if (record.kind === 'note') return `${head}  ${oneLine(record.text)}`;
  const { outcome, ms, error, stderr, malformed } = record;
  const detail = [error ?? malformed, stderr?.split('\n').at(-1)].filter(Boolean).join(': ');
  return `${head}  ${paint(OUTCOME_COLOURS[outcome], outcome.padEnd(7))}  ${formatDuration(ms).padStart(7)}  ${oneLine(detail)}`.trimEnd();
}

function asJson({ time, session, client, via, event, hook, outcome, ms, error, stderr, malformed }: RunRecord): string {
  return JSON.stringify({ time, session, client, via, event, hook, outcome, ms, error, stderr, malformed });
}

export async function runLog({ json, hook, session = '', follow, ...options }: LogOptions): Promise<number> {
  const scope = await scopeFor(options);
  const wanted = (record: LedgerRecord): record is RunRecord | NoteRecord =>
    (record.kind === 'run' || (record.kind === 'note' && !json)) &&
    (!hook || record.hook === hook) &&
    record.session.startsWith(session);
  const cursor: Cursor = {};
  const unrecorded = noteOnDirectHooks(scope, hook);
  if (follow && unrecorded) say(unrecorded);
  let shown = 0;
  for (;;) {
    const lines = [...readRecords(scope, cursor)]
      .filter(wanted)
      .map((record) => (json ? asJson(record as RunRecord) : asText(record)));
    if (lines.length > 0) print(lines.join('\n'));
    shown += lines.length;
    if (!follow) break;
    await sleep(POLL_MS);
  }
  if (shown === 0 && !json) {
    const elsewhere = hook && (await import('../../other-scope.js')).hintAtOtherScope(scope, hook);
    const hint = elsewhere
      ? ` ${elsewhere}`
      : await hintAtUser(
          scope,
          (user) => [...readRecords(user)].some(wanted),
          "The user's hooks have such runs: add --user.",
        );
    say((hook || session ? 'No recorded run matches.' : 'No run is on record here.') + hint);
  }
  // With --json, only an empty answer needs explaining.
  if (unrecorded && (shown === 0 || !json)) say(unrecorded);
  return EXIT.fine;
}
