import type { EventName } from '../../model/events.js';
import type { EventChains, Scope } from '../../model/plan.js';
import { type Json, type JsonObject, type KeyPath, valueAt } from '../../support/json.js';
import type { ConfigFile } from './config.js';

/** A file from which a client takes hooks. It need not exist. */
export interface HookSource extends ConfigFile {
  scope: Scope['kind'];
  plugin?: { name: string; root: string };
}

export interface ParsedFile {
  /** Undefined when the file is missing or cannot be parsed. */
  value?: JsonObject;
  /** The line of a key, where the format tells. */
  line(path: KeyPath): number | undefined;
}

/** How an adapter's diagnostics read files. It never throws, and what it reads is watched for the next session start. */
export interface FileReader {
  load(file: ConfigFile): ParsedFile;
  list(folder: string): string[];
  /** JSON of any size, not watched: for files that the client rewrites in every session. */
  peek(path: string): Json | undefined;
}

/** A finding that only a client's own rules can tell. */
export interface ClientFinding {
  id:
    | 'hook-untrusted'
    | 'hooks-disabled'
    | 'anchor-unloaded'
    | 'subfolder-launch'
    | 'pin-overridden'
    | 'condition-dead'
    | 'field-ignored'
    | 'timeout-ineffective'
    | 'not-checked';
  severity: 'error' | 'warning' | 'info';
  /** What is wrong, and what it costs the user. */
  message: string;
  fix?: string;
  /** An absolute path. Reporters shorten it. */
  file?: string;
  line?: number;
  hook?: string;
}

export interface Situation {
  scope: Scope;
  reader: FileReader;
  /** As `ClientDiagnostics.sources` gave them, loaded. */
  sources: (HookSource & ParsedFile)[];
  /** What the scope's baseline asks of this client. Undefined when it does not govern the client. */
  governed?: { chains: EventChains; pins: readonly { path: string[]; value: Json }[] };
}

/** A hook's client fields, from its entry or from a baseline's `standalone`. */
export interface Handler {
  /** In the baseline's names. */
  event: EventName;
  matcher?: string;
  fields: JsonObject;
  groupFields?: JsonObject;
  inPlugin: boolean;
}

/** `problem` continues a sentence that starts with the hook's name. `key` is the field to point at. */
export type HandlerFlaw = Pick<ClientFinding, 'id' | 'severity'> & { key: string; problem: string; fix: string };

export interface RecordedCall {
  /** In the baseline's names. */
  tool: string;
  time: number;
  sessionStart: number;
  succeeded: boolean;
}

export interface SampleRequest {
  /** In the baseline's names, as is `subject`: what the event's matchers are tried on. */
  event: EventName;
  subject?: string;
  session: string;
  project: string;
  transcript: string;
}

/** The part of an adapter that `doctor` and `test` use: how a client finds, trusts and calls hooks. */
export interface ClientDiagnostics {
  /** Every file that it takes hooks from when it is started in this scope, lowest rank first. */
  sources(scope: Scope, reader: FileReader): HookSource[];
  /** JSON files in which people put hooks, and from which it takes none. */
  misplacedFiles(scope: Scope): string[];
  /** Files and folders that may name a script without registering it, such as skills. */
  referrers(scope: Scope): string[];
  /** What one unit of an entry's `timeout` is, in milliseconds. */
  timeoutUnitMs: number;

  /** Why a variable that looks like the client's is not set for a hook. Undefined when it may be. */
  unsetVariable?(name: string, hook: Pick<Handler, 'event' | 'inPlugin'>): { why: string; fix: string } | undefined;
  /** Fields of a well-formed handler that cannot do what was meant. */
  handlerFlaws?(handler: Handler): HandlerFlaw[];
  /** Trust, switches and overrides. Session start does not ask for these. */
  findings(situation: Situation): ClientFinding[];
  /** The calls that reached a tool in the scope's sessions since a time, from the client's own records. */
  toolCalls?(scope: Scope, since: number): RecordedCall[];
  /** Variables besides the project's and the session's that a hook gets. Any file that they name goes in `folder`. */
  sampleVariables?(event: EventName, folder: string): Record<string, string>;
  /** The text of a transcript of one short turn. */
  sampleTranscript?(): string;
  /** A payload as the client would send it. */
  sample(request: SampleRequest): JsonObject;
}

/** The highest-ranking of these files that has this key. */
export function decider<T extends ParsedFile>(sources: readonly T[], path: KeyPath): T | undefined {
  return sources.findLast(({ value }) => valueAt(value, path) !== undefined);
}
