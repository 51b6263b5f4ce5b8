import { DIAGNOSTICS } from '../clients/index.js';
import { inProfile } from '../clients/profiles.js';
import type { Moment } from '../clients/types/history.js';
import { type LineTally, readJsonLines } from '../formats/json-lines.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { planInForce } from '../store/applied.js';
import { userScope } from '../store/scope.js';
import { describeError, isExpected } from '../support/errors.js';
import { realPath, statOf } from '../support/files.js';
import { groupBy } from '../support/json.js';

/** A session as its client has recorded it. */
export interface PastSession {
  client: ClientId;
  id: string;
  cwd: string;
  /** The session's own transcript, and then those of its subagents. */
  files: string[];
}

export interface ReadingTally extends LineTally {
  /** Why a transcript could not be read, for each that could not. */
  unreadable: string[];
}

export const emptyTally = (): ReadingTally => ({ bytes: 0, damaged: 0, unreadable: [] });

/** The scope's sessions on these clients, in every profile, oldest first. */
export function pastSessions(scope: Scope, clients: readonly ClientId[]): PastSession[] {
  const profiles = planInForce(userScope())?.profiles ?? [];
  const found = clients.flatMap((client) =>
    [undefined, ...profiles.filter((profile) => profile.client === client)]
      .flatMap((profile) => inProfile(profile, () => DIAGNOSTICS[client].history?.transcripts(scope) ?? []))
      .map((transcript) => ({ ...transcript, client })),
  );
  const distinct = [...new Map(found.map((transcript) => [realPath(transcript.path), transcript])).values()];
  const inOrder = distinct.sort((a, b) => a.startedAt - b.startedAt);
  return [...groupBy(inOrder, ({ client, session }) => `${client} ${session}`).values()].flatMap((group) =>
    group
      .slice(0, 1)
      .map(({ client, session, cwd }) => ({ client, id: session, cwd, files: group.map(({ path }) => path) })),
  );
}

/** The sessions by when their transcripts were last written. No line of a transcript is later than that time. */
export function latestFirst(sessions: readonly PastSession[]): { session: PastSession; writtenAt: number }[] {
  return sessions
    .map((session) => ({ session, writtenAt: Math.max(...session.files.map((file) => statOf(file)?.mtimeMs ?? 0)) }))
    .sort((a, b) => b.writtenAt - a.writtenAt);
}

function* momentsIn(file: string, { client, cwd }: PastSession, tally: ReadingTally): Generator<Moment, undefined> {
  const read = DIAGNOSTICS[client].history?.reader(cwd);
  try {
    if (read) for (const line of readJsonLines(file, tally)) yield* read(line);
  } catch (error) {
    if (!isExpected(error)) throw error;
    tally.unreadable.push(describeError(error));
  }
}

/** More calls than any one message has. */
const MOST_WAITING = 100;

/** Puts each call directly before its result. */
function* inTurn(moments: Iterable<Moment>): Generator<Moment, undefined> {
  const waiting: (Moment & { kind: 'call' })[] = [];
  for (const moment of moments) {
    if (moment.kind === 'call') {
      waiting.push(moment);
      yield* waiting.splice(0, waiting.length - MOST_WAITING);
    } else {
      const due = moment.kind === 'result' ? waiting.findIndex(({ id }) => id === moment.id) + 1 : waiting.length;
      yield* [...waiting.splice(0, due), moment];
    }
  }
  yield* waiting;
}

/** What happened in a session and its subagents, in time order. Only one line of each transcript is in memory. */
export function* momentsOf(session: PastSession, tally = emptyTally()): Generator<Moment> {
  const heads = session.files.flatMap((file) => {
    const recorded = momentsIn(file, session, tally);
    const rest = DIAGNOSTICS[session.client].history?.runsInTurn ? inTurn(recorded) : recorded;
    const next = rest.next().value;
    return next ? { next, rest } : [];
  });
  while (heads.length > 0) {
    const earliest = heads.reduce((best, head) => (head.next.time < best.next.time ? head : best));
    yield earliest.next;
    const next = earliest.rest.next().value;
    if (next) earliest.next = next;
    else heads.splice(heads.indexOf(earliest), 1);
  }
}
