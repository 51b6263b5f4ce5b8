import type { ZodType } from 'zod';
import type { ClientRuntime } from '../clients/types/runtime.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { EventChains, Scope } from '../model/plan.js';
import type { HookInput, Verdict } from '../model/verdict.js';
import type { Fail } from '../support/errors.js';

/** An event that a built-in runs on. */
export interface Listener {
  event: EventName;
  match?: string;
  /** A failure here denies. Without hookctl, the tools that `match` takes are denied. */
  failClosed?: true;
  /** Runs after the ordinary hooks, and again if one of them rewrites the input later. */
  seesFinalInput?: true;
  /** Runs again, with `blocked`, if a later hook denies the call. */
  hearsDenial?: true;
  /** How much context it gives, in characters. Infinity where that is not known yet. */
  contextSize?: number;
  /** That context, where it is known. */
  context?: string;
  /** Why a part of the hook can have no effect. `apply` and doctor report these. */
  flaws?: string[];
  /** Runs after every other hook of the event, other cleanup hooks included. */
  cleanup?: true;
}

export interface CompileContext {
  /** The hook's own `match` key. */
  match?: string;
  /** What the hook's paths are relative to: the root, or the folder of the layer that declares it. */
  base: string;
  /** Reads a file that the baseline depends on. A change to it recompiles. */
  read(path: string): { file: string; text: string };
  /** Reads and validates a JSON file in the same way. Its `fail` names that file's lines. */
  readJson<T>(path: string, schema: ZodType<T>): { value: T; fail: Fail };
  /** Takes paths under `with`. */
  fail: Fail;
}

/** The half of a built-in that validates and compiles. The dispatcher never loads it. */
export interface BuiltinDefinition<Options, Rules> {
  options: ZodType<Options>;
  /** The hook's `match` key means something to it. */
  takesMatch?: true;
  /** The options that it returns are stored in the plan as JSON, so their shape is part of that format. */
  compile(options: Options, context: CompileContext): { options: Rules; listeners: Listener[] };
}

export interface BuiltinCall {
  id: string;
  scope: Scope;
  client: ClientId;
  runtime: Pick<
    ClientRuntime,
    'heedsErrexit' | 'usesPowerShellOnWindows' | 'simultaneousCalls' | 'wasRefused' | 'contextLimit'
  >;
  /** The same each time that one call of the dispatcher runs a built-in. */
  dispatchId: string;
  event: EventName;
  /** In Claude Code's shape for every client, with earlier hooks' rewrites in it. */
  input: HookInput;
  /** The project that the session works in. For a user baseline this is not the root. */
  project: string;
  session: string;
  /** The session's state folder. Under `hookctl test` it is a throwaway copy. */
  sessionDir: string;
  /** True under `hookctl test`: change nothing outside `sessionDir`. */
  isTest: boolean;
  /** A test case asks for the call to be judged as on Windows, whatever the system is. */
  playsWindows?: boolean;
  /** The call is a case's or a past session's, so the disk is not as it would find it. */
  isPlayed?: boolean;
  /** An earlier hook of this chain has blocked, so the call will not happen, or the turn will go on. */
  blocked: boolean;
  /** This client's whole plan. */
  chains: EventChains;
  /** Adds a line to the ledger. Never give it a prompt, a tool input or a result. */
  note(text: string): void;
}

/** Where a session's state and files are. The CLI knows this much too. */
export type SessionPlace = Pick<BuiltinCall, 'scope' | 'project' | 'session' | 'sessionDir' | 'chains'>;

/** The half that runs in the dispatcher. An error that it throws counts as the hook's failure. */
export type BuiltinRun<Options = never> = (options: Options, call: BuiltinCall) => Verdict | Promise<Verdict>;
