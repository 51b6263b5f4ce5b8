// The shapes that the stored records share, as format 1 has them. They are declared apart from the types that the code
// works with, so that renaming a field there cannot change what is on disk. Changing one needs a new format number.
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { Json, JsonObject } from '../support/json.js';

type StoredClient = ClientId;
type StoredPath = readonly (string | number)[];
type StoredSyntax = 'json' | 'jsonc' | 'jwcc' | 'toml';
type StoredMode = 'merge' | 'replace';
type StoredPin = { path: string[]; value: Json };
type StoredScript = { path: string; start: number; end: number };

export type StoredProfile = { client: StoredClient; dir: string; name?: string };

export interface StoredEntry {
  event: string;
  matcher?: string;
  handler: JsonObject;
  groupFields?: JsonObject;
}

type StoredAction =
  | { kind: 'shell'; command: string; base: string; scripts: StoredScript[] }
  | { kind: 'exec'; argv: string[]; base: string; scripts: StoredScript[] }
  | { kind: 'builtin'; name: string; options: Json }
  | { kind: 'client' };

type StoredExpectation = { key: string; within: number; on?: EventName } & (
  | { kind: 'file'; path: string; contains?: string }
  | { kind: 'output'; pattern?: string }
  | { kind: 'sqlite'; path: string; table: string; column?: string }
);

export interface StoredStep {
  id: string;
  match?: string;
  action: StoredAction;
  timeoutMs: number;
  failClosed: boolean;
  cleanup: boolean;
  required?: true;
  batch: number;
  judge?: true;
  expect: StoredExpectation[];
  statusMessage?: string;
  standalone?: JsonObject;
  native?: true;
  profiles?: Record<string, string>;
}

export interface StoredPlugin {
  name: string;
  off: EventName[] | 'all';
  expect: (StoredExpectation & { on: EventName; match?: string })[];
}

export type StoredDesiredFile = { path: string; profile?: StoredProfile; isShared?: true } & (
  | {
      kind: 'data';
      format: StoredSyntax;
      client?: StoredClient;
      section?: string[];
      mode: StoredMode;
      settings: JsonObject;
      pins: StoredPin[];
      entries?: StoredEntry[];
    }
  | {
      kind: 'overrides';
      format: StoredSyntax;
      client: StoredClient;
      section: string[];
      pins: StoredPin[];
      entries?: StoredEntry[];
    }
  | { kind: 'own'; text: string; client?: StoredClient }
  | { kind: 'text'; section: string[]; mode: StoredMode; template: string; text?: string }
);

export interface StoredChange {
  file: string;
  profile?: string;
  key: string;
  kind: 'changed' | 'missing' | 'extra';
  pinned: boolean;
  baseline?: Json;
  live?: Json;
  origin: 'live' | 'baseline';
  bothMoved?: true;
  kept: boolean;
  target:
    | { type: 'key'; path: string[]; value?: Json }
    | { type: 'member'; path: string[] }
    | { type: 'entries'; event: string }
    | { type: 'hook'; entry: StoredEntry }
    | { type: 'fault'; path: StoredPath; message: string }
    | { type: 'text' }
    | { type: 'file' };
}
