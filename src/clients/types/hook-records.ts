import type { EventName } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import type { Ruling } from '../../model/ruling.js';
import type { JsonObject } from '../../support/json.js';

/** What a record says about its hook. That may be too little to tell two hooks apart. */
export interface Clues {
  /** What the client calls the entry. See `labelsOf`. */
  label?: string;
  /** The id of a baseline's hook, where the entry is hookctl's. */
  hook?: string;
  plugin?: string;
  /** A path in the error, which may lie in a plugin. */
  path?: string;
  /** What the client calls the entry's file. See `isFrom`. */
  source?: string;
  kind?: 'async' | 'no command';
  /** The hook timed out, so its time limit was at most this. */
  withinMs?: number;
}

interface Occasion {
  time: number;
  event: EventName;
  /** What matchers were tried on. Undefined when the event has nothing of the kind, or the record lacks it. */
  subject?: string;
  /** The client's id of the tool call. */
  call?: string;
}

export interface ClientRun extends Occasion {
  kind: 'run';
  clues: Clues;
  outcome: 'ok' | 'blocked' | 'failed' | 'timeout';
  ms?: number;
  /** Why the hook failed, as a clause. */
  error?: string;
  /** The client records only the first such failure of a session. */
  isToldOnce?: true;
  ruling?: Exclude<Ruling, 'allow'>;
  reason?: string;
  stdout?: string;
  stderr?: string;
}

export type HookRecord =
  | ClientRun
  /** An event occurred, so the hooks that match it ran. Its time is before that of their records. */
  | ({ kind: 'event' } & Occasion)
  /** The first such record of a session names the folder where the session was started. */
  | { kind: 'folder'; cwd: string }
  /** The model was offered these tools. */
  | { kind: 'tools'; names: string[] };

/** Where a hook is registered. */
export interface EntrySite {
  file: string;
  scope: Scope['kind'];
  plugin?: { name: string; root: string };
}

/** How to read what a client records of its hooks. The format may change, so unknown lines are skipped. */
export interface HookRecords {
  /** The folder that contains all the client's records. */
  home(): string;
  /** The folders that may hold a session of this scope. */
  folders(scope: Scope): string[];
  /** Lists the sessions without opening any file, since there may be thousands. */
  sessionsIn(folder: string): { id: string; path: string }[];
  /** The folder of the session that has this transcript. Undefined when the file is none of its records. */
  folderOf(transcript: string): string | undefined;
  /** The checkout that a folder stands for, where the client makes worktrees inside it. */
  checkoutOf?(folder: string): string;
  subagentsOf(transcript: string): string[];
  /** The events that the client records even when every hook is silent. */
  events: readonly EventName[];
  /** `memory` starts empty for each file, and is stored between readings. So it must hold none of the user's text. */
  read(line: JsonObject, memory: JsonObject): HookRecord[];
  takes(matcher: string | undefined, event: EventName, subject: string): boolean;
  /** Each label that a record may give to the entry with these fields. */
  labelsOf?(fields: JsonObject, site: EntrySite): string[];
  isFrom?(source: string, site: EntrySite): boolean;
}
