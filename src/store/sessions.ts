import { existsSync, rmSync } from 'node:fs';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { createOnce, listFolder, writePrivate } from '../support/files.js';
import { basename, dirname, join } from '../support/path.js';
import { safeName } from '../support/paths.js';
import { isAlive } from '../support/system.js';
import { withSessionLock } from './lock.js';
import { drainQueue, enqueue } from './message-queue.js';
import { RecordFile } from './record.js';
import { scopesOf } from './scope.js';

export interface SessionRecord {
  id: string;
  client: ClientId;
  /** The client whose entries it runs, if not its own. */
  via?: ClientId;
  /** The client's process, where the client names it. */
  pid?: number;
  transcript?: string;
  /** What the user had called it by its latest start. */
  name?: string;
  /** The project that it works in. */
  project?: string;
  startedAt: string;
  endedAt?: string;
}

/** Where a session keeps its state. The id is the client's text, and cannot leave the folder. */
export function sessionDirOf(scope: Scope, id: string): string {
  return join(scope.state, 'sessions', safeName(id));
}

const sessionFile = (sessionDir: string) =>
  new RecordFile<SessionRecord>(join(sessionDir, 'session.json'), {
    version: 1,
    isSound: ({ id, startedAt }) => typeof id === 'string' && typeof startedAt === 'string',
  });

const mutedFile = (sessionDir: string) =>
  new RecordFile<{ hooks: string[] }>(join(sessionDir, 'muted.json'), {
    version: 1,
    isSound: ({ hooks }) => Array.isArray(hooks),
  });

export function readSession(scope: Scope, id: string): SessionRecord | undefined {
  return sessionFile(sessionDirOf(scope, id)).peek();
}

export function saveSession(scope: Scope, session: SessionRecord): void {
  sessionFile(sessionDirOf(scope, session.id)).write(session);
}

/** Newest first. */
export function listSessions(scope: Scope): SessionRecord[] {
  return listFolder(join(scope.state, 'sessions'))
    .flatMap((name) => sessionFile(join(scope.state, 'sessions', name)).peek() ?? [])
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

export function isLive({ endedAt, pid, startedAt }: SessionRecord): boolean {
  if (endedAt) return false;
  return pid === undefined ? Date.now() - Date.parse(startedAt) < 86_400_000 : isAlive(pid);
}

export function mutedHooks(sessionDir: string): string[] {
  const file = mutedFile(sessionDir);
  // Nearly every dispatch finds none, and asking is quicker than a failed read.
  return (existsSync(file.path) && file.peek()?.hooks) || [];
}

export function setMuted(sessionDir: string, hook: string, muted: boolean): Promise<void> {
  return withSessionLock(sessionDir, () => {
    const others = mutedHooks(sessionDir).filter((id) => id !== hook);
    mutedFile(sessionDir).write({ hooks: muted ? [...others, hook] : others });
  });
}

/** Leaves a message that the session's next hook reply shows to the user. */
export function queueNotice(sessionDir: string, text: string): void {
  enqueue(join(sessionDir, 'notices'), text);
}

export function takeNotices(sessionDir: string): string[] {
  return drainQueue(join(sessionDir, 'notices'));
}

/** The scope that has a session whose id starts so: this one, or else the user's. */
export function scopeOfSession(scope: Scope, named: string): Scope | undefined {
  return scopesOf(scope).findLast((each) => listSessions(each).some(({ id }) => id.startsWith(named)));
}

/** True for the first caller in a session that gives this name, until `forgetFirstTime`. */
export const isFirstTime = (sessionDir: string, name: string) => createOnce(join(sessionDir, safeName(`once-${name}`)));

export function forgetFirstTime(sessionDir: string, name: string): void {
  rmSync(join(sessionDir, safeName(`once-${name}`)), { force: true });
}

/** Lies outside the session's folder, and outlives it. By this, state that was lost is told from state that never was. */
const heldMark = (sessionDir: string, name: string) =>
  join(dirname(dirname(sessionDir)), 'held', `${basename(sessionDir)}.${safeName(name)}`);

export const isHeld = (sessionDir: string, name: string) => existsSync(heldMark(sessionDir, name));

export function setHeld(sessionDir: string, name: string, held: boolean): void {
  if (!held) rmSync(heldMark(sessionDir, name), { force: true });
  else if (!isHeld(sessionDir, name)) writePrivate(heldMark(sessionDir, name), '');
}
