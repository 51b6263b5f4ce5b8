import type { ZodType } from 'zod';
import type { ClientId, Scope, Step } from '../model/plan.js';
import type { HookInput, Verdict } from '../model/verdict.js';
import type { KeyPath } from '../support/json.js';

/** An event that a built-in runs on. */
export interface Listener {
  event: string;
  match?: string;
  /** A failure here denies. Without hookctl, the tools that `match` takes are denied. */
  failClosed?: true;
  /** Runs after the ordinary hooks, and again if one of them rewrites the input later. */
  judge?: true;
  /** Runs after every other hook of the event, other cleanup hooks included. */
  cleanup?: true;
}

/** Throws a baseline error for the value at this path. */
export type FailAt = (path: KeyPath, message: string) => never;

export interface CompileContext {
  /** The hook's own `match` key. */
  match?: string;
  /** What the hook's paths are relative to: the root, or the folder of the layer that declares it. */
  base: string;
  /** Reads a file that the baseline depends on. A change to it recompiles. */
  read(path: string): { file: string; text: string };
  /** Reads and validates a JSON file in the same way. Its `fail` names that file's lines. */
  readJson<T>(path: string, schema: ZodType<T>): { value: T; fail: FailAt };
  /** Takes paths under `with`. */
  fail: FailAt;
}

/** The half of a built-in that validates and compiles. The dispatcher never loads it. */
export interface BuiltinDefinition<Options = unknown> {
  options: ZodType<Options>;
  /** The hook's `match` key means something to it. */
  takesMatch?: true;
  compile(options: Options, context: CompileContext): { options: object; listeners: Listener[] };
}

export interface BuiltinCall {
  id: string;
  scope: Scope;
  client: ClientId;
  event: string;
  /** In Claude Code's shape for every client, with earlier hooks' rewrites in it. */
  input: HookInput;
  /** The project that the session works in. For a user baseline this is not the root. */
  project: string;
  session: string;
  /** The session's state folder. Under `hookctl test` it is a throwaway copy. */
  folder: string;
  /** True under `hookctl test`: change nothing outside `folder`. */
  rehearsal: boolean;
  /** An earlier hook of this chain has blocked, so the call will not happen, or the turn will go on. */
  blocked: boolean;
  /** This client's whole plan. */
  chains: Record<string, Step[]>;
  /** Adds a line to the ledger. Never give it a prompt, a tool input or a result. */
  note(text: string): void;
}

/** Where a session's state and files are. The CLI knows this much too. */
export type SessionPlace = Pick<BuiltinCall, 'scope' | 'project' | 'session' | 'folder' | 'chains'>;

/** The half that runs in the dispatcher. An error that it throws counts as the hook's failure. */
export type BuiltinRun<Options = never> = (options: Options, call: BuiltinCall) => Verdict | Promise<Verdict>;
