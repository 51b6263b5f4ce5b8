// The client caps the context of each hook, and hookctl gives one reply for several hooks. So further entries, the relays,
// start beside the chain, and each can print one more reply. A relay is only the `run` script, which starts no Node:
// it publishes `waiting-N`, waits for `reply-N`, prints that and removes it. An empty reply sends it home.

import { packContext } from '../../model/context.js';
import { RELAY_LIMIT, RELAY_SLOTS } from '../../model/plan.js';
import { RELAYS_VARIABLE } from '../../model/run-marks.js';
import type { Verdict } from '../../model/verdict.js';
import { Rendezvous, waitUntil } from '../../store/rendezvous.js';
import { sleep } from '../../support/deadline.js';
import { variable } from '../../support/environment.js';
import { processId } from '../../support/system.js';
import type { HookCall } from '../hook-call.js';
import { composeReply } from '../reply.js';
import type { ChainWrapper } from '../work.js';

/** The client starts all of an event's hooks at once. Under load they have been half a second apart. */
const START_WAIT_MS = 2000;
/** The client orders contexts by when their hooks end, so a relay gets this long to end first. */
const HEAD_START_MS = 60;

class Relays {
  private unused = Array.from({ length: RELAY_SLOTS }, (_, index) => index + 1);

  constructor(private readonly rendezvous: Rendezvous) {}

  /** Tells the relays to wait for as long as this process lives. */
  open(): void {
    this.rendezvous.publish('lead', `${processId}\n`);
  }

  /** False when no relay took the reply, as when the plugin is not loaded. */
  async send(reply: string): Promise<boolean> {
    const { rendezvous } = this;
    const waiting = () => this.unused.find((slot) => rendezvous.read(`waiting-${slot}`) !== undefined);
    if (!(await waitUntil(waiting, START_WAIT_MS))) {
      // No more relays are coming, and a reply that stayed behind would send the next call's relay home early.
      this.unused = [];
      return false;
    }
    const slot = waiting();
    this.unused = this.unused.filter((other) => other !== slot);
    rendezvous.remove(`waiting-${slot}`);
    rendezvous.publish(`reply-${slot}`, reply);
    await waitUntil(() => rendezvous.read(`reply-${slot}`) === undefined, START_WAIT_MS);
    if (rendezvous.take(`reply-${slot}`) !== undefined) return false;
    await sleep(HEAD_START_MS);
    return true;
  }

  /** A relay that has not started yet finds its reply when it does. */
  close(): void {
    for (const slot of this.unused) this.rendezvous.publish(`reply-${slot}`, '');
    this.rendezvous.remove('lead');
  }
}

/** Gives the earlier parts of too much context to the relays. Returns the verdict with what is left. */
async function spread(verdict: Verdict, call: HookCall, relays: Relays): Promise<Verdict> {
  // The client drops the context of a prompt that is blocked.
  if (verdict.decision === 'deny' || verdict.halt) return verdict;
  const replies = packContext(verdict.contexts ?? [], call.runtime.contextLimit);
  const send = (index: number) => relays.send(composeReply(call, [{ contexts: replies[index] }]));
  let sent = 0;
  while (sent < Math.min(RELAY_LIMIT, replies.length - 1) && (await send(sent))) sent += 1;
  return { ...verdict, contexts: replies.slice(sent).flat() };
}

export const relayContext: ChainWrapper = async (work, next) => {
  const { call, recorder, signal } = work;
  const key = variable(RELAYS_VARIABLE);
  if (!key) return next(work);
  const relays = new Relays(new Rendezvous(key));
  recorder.attempt(() => relays.open());
  try {
    const verdict = await next(work);
    return await spread(verdict, call, relays).catch(() => verdict);
  } finally {
    // A client that gives up on a call ends its relays too.
    if (!signal.aborted) recorder.attempt(() => relays.close());
  }
};
