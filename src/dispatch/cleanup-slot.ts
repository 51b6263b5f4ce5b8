// One call's cleanup hooks can outlive the entry that the client started. They then belong to a detached dispatcher, the
// cleaner. It is the only process that ever runs them, so they run once whatever becomes of the client or its module.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import type { Verdict } from '../model/verdict.js';
import { createLink } from '../store/lock.js';
import { variable } from '../support/environment.js';
import { linkTarget, writePrivate } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import { isAlive } from '../support/system.js';
import type { HookCall } from './hook-call.js';

const BLOCKED = 'blocked';

/** Where a call's cleaner is told to begin, and leaves its verdict. */
export class CleanupSlot {
  private readonly path: string;

  constructor(scope: Scope, { runtime, event, payload }: Pick<HookCall, 'runtime' | 'event' | 'payload'>) {
    const call = `${variable(runtime.pidVariable)} ${event} ${runtime.module?.callId(payload)}`;
    this.path = join(scope.state, 'claims', `cleanup-${shortHash(call)}`);
  }

  /** The process id of the cleaner that has the slot. */
  get cleaner(): number | undefined {
    return Number(linkTarget(this.path)) || undefined;
  }

  give(cleaner: number): void {
    rmSync(this.path, { force: true });
    createLink(this.path, String(cleaner));
  }

  /** Of several releases, the first counts. */
  release(cleaner: number, blocked: boolean): void {
    createLink(`${this.path}.${cleaner}.go`, blocked ? BLOCKED : 'free');
  }

  released(cleaner: number): { blocked: boolean } | undefined {
    const word = linkTarget(`${this.path}.${cleaner}.go`);
    return word ? { blocked: word === BLOCKED } : undefined;
  }

  finish(cleaner: number, verdict: Verdict): void {
    writePrivate(`${this.path}.${cleaner}.json`, JSON.stringify(verdict));
  }

  isAtWork(cleaner: number): boolean {
    return this.cleaner === cleaner && !existsSync(`${this.path}.${cleaner}.json`) && isAlive(cleaner);
  }

  /** Clears the slot. Undefined when the cleaner left no verdict. */
  take(cleaner: number): Verdict | undefined {
    const file = `${this.path}.${cleaner}.json`;
    const verdict = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
    const own = [file, `${this.path}.${cleaner}.go`, ...(this.cleaner === cleaner ? [this.path] : [])];
    for (const path of own) rmSync(path, { force: true });
    return verdict;
  }
}
