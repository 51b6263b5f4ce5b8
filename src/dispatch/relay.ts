// The client caps the context of each hook, and hookctl gives one reply for several hooks. So the repair plugin has
// further entries, the relays, which start beside the chain and each pass on one more reply's worth.

import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { sleep } from '../support/deadline.js';
import { isFile, writePrivate } from '../support/files.js';
import { isAlive, processId, uniqueName } from '../support/system.js';
import { claimPath } from './claim.js';
import type { HookCall } from './hook-call.js';

const POLL_MS = 10;
/** The client starts all of an event's hooks at once. Under load they have been half a second apart. */
const START_WAIT_MS = 2000;
/** The client orders contexts by when their hooks end, so a relay gets this long to end first. */
const HEAD_START_MS = 60;
const DONE = 'done';

/** What the entry that runs a chain has for the relays of that one call. */
export class Relay {
  private readonly state: string;
  private readonly offer: string;

  constructor(call: HookCall) {
    this.state = claimPath(call.scope, call, 'relay');
    this.offer = `${this.state}.txt`;
  }

  /** Tells the relays to wait for this process. */
  open(): void {
    writePrivate(this.state, String(processId));
  }

  close(): void {
    writePrivate(this.state, DONE);
  }

  /** False when no relay came for it, as when the plugin is not loaded. */
  async send(text: string): Promise<boolean> {
    writePrivate(this.offer, text);
    for (let waited = 0; waited < START_WAIT_MS && existsSync(this.offer); waited += POLL_MS) await sleep(POLL_MS);
    if (this.take() !== undefined) return false;
    await sleep(HEAD_START_MS);
    return true;
  }

  /** For a relay: waits until there is context to carry, or the chain has ended without any. */
  async receive(): Promise<string | undefined> {
    for (let waited = 0; ; waited += POLL_MS) {
      const text = this.take();
      if (text !== undefined) return text;
      const state = isFile(this.state) ? readFileSync(this.state, 'utf8') : undefined;
      if (state === undefined ? waited > START_WAIT_MS : !isAlive(Number(state))) return undefined;
      await sleep(POLL_MS);
    }
  }

  /** Of several processes, exactly one gets the offer. */
  private take(): string | undefined {
    const own = `${this.offer}.${uniqueName()}`;
    try {
      renameSync(this.offer, own);
    } catch {
      return undefined;
    }
    const text = readFileSync(own, 'utf8');
    rmSync(own);
    return text;
  }
}
