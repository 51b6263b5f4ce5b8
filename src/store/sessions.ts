import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ClientId, Scope } from '../model/plan.js';
import { UserError } from '../support/errors.js';
import { listFolder, readRecord, writeRecord } from '../support/files.js';
import { safeName } from '../support/paths.js';
import { isAlive, withLock } from './lock.js';
import { leaveText, takeTexts } from './mailbox.js';

export interface SessionRecord {
  format: 1;
  id: string;
  client: ClientId;
  /** The client's process, where the client names it. */
  pid?: number;
  transcript?: string;
  startedAt: string;
  endedAt?: string;
}

interface MutedHooks {
  format: 1;
  hooks: string[];
}

/** Where a session keeps its state. The id is the client's text, and cannot leave the folder. */
export function sessionFolder(scope: Scope, id: string): string {
  return join(scope.state, 'sessions', safeName(id));
}

export function readSession(scope: Scope, id: string): SessionRecord | undefined {
  return readRecord<SessionRecord>(join(sessionFolder(scope, id), 'session.json'), 1);
}

export function saveSession(scope: Scope, session: SessionRecord): void {
  writeRecord(join(sessionFolder(scope, session.id), 'session.json'), session);
}

/** Newest first. */
export function listSessions(scope: Scope): SessionRecord[] {
  return listFolder(join(scope.state, 'sessions'))
    .flatMap((name) => readRecord<SessionRecord>(join(scope.state, 'sessions', name, 'session.json'), 1) ?? [])
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

export function isLive({ endedAt, pid, startedAt }: SessionRecord): boolean {
  if (endedAt) return false;
  return pid === undefined ? Date.now() - Date.parse(startedAt) < 86_400_000 : isAlive(pid);
}

/** Runs work on a session's files under that session's lock. */
export function withSessionLock<T>(folder: string, work: () => T): T {
  return withLock(join(folder, 'lock'), work);
}

export function mutedHooks(folder: string): string[] {
  const path = join(folder, 'muted.json');
  return (existsSync(path) && readRecord<MutedHooks>(path, 1)?.hooks) || [];
}

export function setMuted(folder: string, hook: string, muted: boolean): void {
  withSessionLock(folder, () => {
    const others = mutedHooks(folder).filter((id) => id !== hook);
    writeRecord<MutedHooks>(join(folder, 'muted.json'), { format: 1, hooks: muted ? [...others, hook] : others });
  });
}

/** Leaves a message that the session's next hook reply shows to the user. */
export function leaveNotice(folder: string, text: string): void {
  leaveText(join(folder, 'notices'), text);
}

export function takeNotices(folder: string): string[] {
  return takeTexts(join(folder, 'notices'));
}

/**
 * The session that a command means: the one named (a unique prefix will do), the one that the
 * command runs inside, the only live one, or else the latest.
 */
export function chooseSession(scope: Scope, named: string | undefined, surrounding?: string): SessionRecord {
  const sessions = listSessions(scope);
  const exact = sessions.find(({ id }) => id === (named ?? surrounding));
  if (exact) return exact;
  const candidates = sessions.filter((session) => (named ? session.id.startsWith(named) : isLive(session)));
  if (candidates.length > 1) {
    const list = candidates.map(({ id, client, startedAt }) => `\n  ${id}  ${client}, started ${startedAt}`).join('');
    throw new UserError(`Several sessions ${named ? 'match' : 'are live'}. Name one with --session:${list}`);
  }
  const chosen = candidates[0] ?? (named ? undefined : sessions[0]);
  if (chosen) return chosen;
  throw new UserError(named ? `No session "${named}" is on record. See hookctl log.` : 'No session has run here yet.');
}
