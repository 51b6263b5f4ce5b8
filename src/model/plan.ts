import type { Json, JsonObject } from '../support/json.js';
import type { ClientId } from './clients.js';
import { CLIENT_IDS } from './clients.js';
import type { EventName } from './events.js';
import { byEvent, failureBlocks, staysClosed } from './events.js';

export const LATEST_VERSION = 3;

/** What a baseline governs: one project, or the user. */
export interface Scope {
  kind: 'project' | 'user';
  /** What the baseline's paths are relative to. */
  root: string;
  /** Holds the baseline and the `run` script. */
  folder: string;
  /** Holds this scope's ledger, backups and session state. */
  state: string;
}

/** A word of a command that names a script. It becomes an absolute path if the file exists. */
export interface ScriptWord {
  path: string;
  /** The word's range: characters of a shell command, or items of an argument list. */
  start: number;
  end: number;
}

interface Scripts {
  scripts: ScriptWord[];
  /** The folder that the scripts' paths are relative to. */
  base: string;
  /** `base` does not depend on where the project is. */
  isFixed?: true;
}

export type Action =
  | ({ kind: 'shell'; command: string } & Scripts)
  | ({ kind: 'exec'; argv: string[] } & Scripts)
  | { kind: 'builtin'; name: string; options: Json }
  /** Run by the client itself, as a prompt hook is. */
  | { kind: 'client' };

export type CommandAction = Extract<Action, { kind: 'shell' | 'exec' }>;

export type BuiltinAction = Extract<Action, { kind: 'builtin' }>;

export type Expectation = {
  /** Names this expectation in the ledger. The key changes when the expectation does. */
  key: string;
  within: number;
  on?: EventName;
} & (
  | { kind: 'file'; path: string; contains?: string }
  | { kind: 'output'; pattern?: string }
  | { kind: 'sqlite'; path: string; table: string; column?: string }
);

/** One hook on one event of one client. */
export interface Step {
  id: string;
  match?: string;
  action: Action;
  timeoutMs: number;
  failClosed: boolean;
  /** A non-zero exit has the same effect as it would have if the client ran the hook. */
  failsNatively?: true;
  cleanup: boolean;
  /** The hook cannot be muted. */
  required?: true;
  /** Neighbours with the same number start together. */
  batch: number;
  /** The hook is a gate, and must see the final input that the tool will get. */
  seesFinalInput?: true;
  /** The hook runs again if a later hook denies the call. */
  hearsDenial?: true;
  /** The hook's context may need several replies. */
  isLong?: true;
  expect: Expectation[];
  statusMessage?: string;
  /** Set when the hook has an entry of its own, outside the chain: the client fields of that entry. */
  standalone?: JsonObject;
  /** The client runs the hook from a plain entry, without the dispatcher. */
  direct?: true;
  /** For a step that is not direct: why hookctl runs it, in a few words. */
  reason?: string;
  /** Set when the hook speaks its client's own protocol instead of Claude Code's. */
  usesDialect?: true;
  /** On a guest: the hook was written for its host, and is run as the host's entries would run it. */
  isHosted?: true;
  /** Set when the hook runs only in some profiles: their folders, by name. */
  profiles?: Record<string, string>;
}

/** Each event's steps, in the order that they run, with standalone ones at the end. */
export type EventChains = Record<string, Step[]>;
export type Chains = Partial<Record<ClientId, EventChains>>;

export interface PlacedStep {
  client: ClientId;
  event: EventName;
  step: Step;
}

export function allSteps(chains: Chains): PlacedStep[] {
  return CLIENT_IDS.flatMap((client) =>
    byEvent(chains[client] ?? {}).flatMap(([event, steps]) => steps.map((step) => ({ client, event, step }))),
  );
}

/** The steps that hookctl runs in order, without the standalone and the direct ones. */
export function chained(steps: readonly Step[] = []): Step[] {
  return steps.filter(({ standalone, direct }) => !standalone && !direct);
}

/**
 * Whether a fallback entry leaves its hook to the dispatcher. At a session start it always does, since the plan may be
 * changing. The dispatcher then checks whether the client has a plain entry for the hook.
 */
export const isServed = (event: string, { direct, standalone }: Step) =>
  !direct || (event === 'SessionStart' && !standalone);

/** Whether a hook can refuse the call, so that the call must not pass when hookctl fails to run the hook. */
export const isGuard = (event: EventName, { action, failClosed, standalone, cleanup }: Step) =>
  staysClosed(event) && (failClosed || (action.kind !== 'builtin' && !cleanup && !standalone?.async));

/**
 * The cleanup hooks that may wait for the hooks of other sources. A hook that fails closed must answer with its chain.
 */
export function lastSteps(event: EventName, chains: EventChains): Step[] {
  const cleanups = chained(chains[event]).filter(({ cleanup }) => cleanup);
  return failureBlocks(event) && cleanups.some(({ failClosed }) => failClosed) ? [] : cleanups;
}

/** How many relays one chain can use. */
export const RELAY_LIMIT = 3;
/** The repair plugin has one set of relays, and the settings may have another. */
export const RELAY_SLOTS = 2 * RELAY_LIMIT;

/** The most context that a built-in puts in one piece. The size leaves room for a line that points to the rest. */
export const pieceSize = ({ contextLimit }: { contextLimit: number }) => contextLimit - 500;

/**
 * A client caps the context of each hook, and hookctl answers for several. On the events where hooks give the most,
 * more entries, the relays, can each carry a reply's worth.
 */
export function needsRelays(event: EventName, chains: EventChains): boolean {
  if (event !== 'SessionStart' && event !== 'UserPromptSubmit') return false;
  const speakers = chained(chains[event]).filter(({ seesFinalInput }) => !seesFinalInput);
  return speakers.length > 1 || speakers.some(({ isLong }) => isLong);
}

/** Splits a chain into the groups that start together. */
export function batchesOf(steps: readonly Step[]): Step[][] {
  const batches: Step[][] = [];
  for (const step of steps) {
    const last = batches.at(-1);
    if (last?.[0]?.batch === step.batch) last.push(step);
    else batches.push([step]);
  }
  return batches;
}
