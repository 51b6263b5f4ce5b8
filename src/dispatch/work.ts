// What the dispatcher's main path passes along, and how other concerns wrap it.

import type { EventChains, Step } from '../model/plan.js';
import { chained } from '../model/plan.js';
import type { Verdict } from '../model/verdict.js';
import type { AppliedPlan } from '../store/plan.js';
import type { StartCaller } from '../store/start-marks.js';
import { chainsOfCall, withMcpServer } from './call-chains.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';
import type { Abort, Answer } from './request.js';

/** One call of one of hookctl's entries. */
export interface Entry {
  call: HookCall;
  recorder: Recorder;
  signal: Abort;
  /** What follows the event in the entry's command, such as `--hook`. */
  flag?: string;
}

/** A call, with the hooks that it is to run. */
export interface Work extends Entry {
  /** Undefined until a baseline has been compiled on this machine. */
  plan: AppliedPlan | undefined;
  chains: EventChains;
  steps: readonly Step[];
  /** The hooks that a session start found in another form in the client's entries. See store/handovers.ts. */
  handovers?: readonly string[];
  /** The ids of the steps that something else runs for this call. */
  elsewhere?: readonly string[];
  /** A hook outside these steps has blocked. */
  blocked?: boolean;
}

export const callerOf = ({ flag }: Entry): StartCaller => (flag === '--anchor' ? 'plugin' : 'entry');

export function chooseSteps(entry: Entry, plan: AppliedPlan | undefined): Work {
  const chains = chainsOfCall(entry.call, plan?.chains);
  return { ...entry, call: withMcpServer(entry.call, chains), plan, chains, steps: chained(chains[entry.call.event]) };
}

/** Thrown where a call can get no reply of hookctl's. The `run` script or a new process answers it then. */
export class NoReply extends Error {
  constructor(readonly answer: Answer) {
    super('The call gets no reply.');
  }
}

export const NO_PLAN = 'hookctl cannot load the baseline. Run hookctl doctor.';

type Handler<Input, Result> = (input: Input) => Promise<Result>;
type Wrapper<Input, Result> = (input: Input, next: Handler<Input, Result>) => Promise<Result>;

/** Wraps all that an entry does, and sees what it prints. */
export type EntryWrapper = Wrapper<Entry, Answer>;
/** Wraps the run of an event's chain. It may change the steps, and the verdict. */
export type ChainWrapper = Wrapper<Work, Verdict>;

/** The first wrapper is the outermost. */
export function wrap<Input, Result>(
  wrappers: readonly (Wrapper<Input, Result> | undefined)[],
  handler: Handler<Input, Result>,
): Handler<Input, Result> {
  return wrappers.reduceRight<Handler<Input, Result>>(
    (next, wrapper) => (wrapper ? (input) => wrapper(input, next) : next),
    handler,
  );
}
