// One call's cleanup hooks can outlive the entry that the client started. They then belong to a detached dispatcher, the
// cleaner. It is the only process that ever runs them, so they run once whatever becomes of the client or its module.

import type { Scope } from '../model/plan.js';
import type { Verdict } from '../model/verdict.js';
import { Rendezvous } from '../store/rendezvous.js';
import { variable } from '../support/environment.js';
import { isAlive } from '../support/system.js';
import type { HookCall } from './hook-call.js';

const BLOCKED = 'blocked';

/** Where a call's cleaner is told to begin, and leaves its verdict. */
export class CleanupSlot {
  private readonly rendezvous: Rendezvous;

  constructor(scope: Scope, { runtime, event, payload }: Pick<HookCall, 'runtime' | 'event' | 'payload'>) {
    const callId = runtime.wrappers.hooksModule?.callId(payload);
    this.rendezvous = Rendezvous.of('cleanup', scope.state, variable(runtime.pidVariable), event, callId);
  }

  /** The process id of the cleaner that has the slot. */
  get cleaner(): number | undefined {
    return Number(this.rendezvous.read('cleaner')) || undefined;
  }

  give(cleaner: number): void {
    this.rendezvous.publish('cleaner', String(cleaner));
  }

  /** Of several releases, the first counts. */
  release(cleaner: number, blocked: boolean): void {
    this.rendezvous.claim(`go-${cleaner}`, blocked ? BLOCKED : 'free');
  }

  released(cleaner: number): { blocked: boolean } | undefined {
    const word = this.rendezvous.read(`go-${cleaner}`);
    return word ? { blocked: word === BLOCKED } : undefined;
  }

  finish(cleaner: number, verdict: Verdict): void {
    this.rendezvous.publish(`verdict-${cleaner}`, JSON.stringify(verdict));
  }

  isAtWork(cleaner: number): boolean {
    return this.cleaner === cleaner && this.rendezvous.read(`verdict-${cleaner}`) === undefined && isAlive(cleaner);
  }

  /** Clears the slot. Undefined when the cleaner left no verdict. */
  take(cleaner: number): Verdict | undefined {
    if (this.cleaner === cleaner) this.rendezvous.remove('cleaner');
    this.rendezvous.remove(`go-${cleaner}`);
    const verdict = this.rendezvous.take(`verdict-${cleaner}`);
    return verdict ? JSON.parse(verdict) : undefined;
  }
}
