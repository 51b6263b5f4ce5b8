import { join } from 'node:path';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { JsonObject } from '../support/json.js';
import { isObject } from '../support/json.js';
import type { StoredEntry } from './formats.js';
import { RecordFile } from './record.js';

/** A client's file as `init` found and left it. */
export interface OriginalFile {
  before?: JsonObject;
  after: JsonObject;
  /** What the imported hooks came to, as plain entries. */
  plain?: StoredEntry[];
  /** The content before, in base64, and a digest of the content after. The first release kept neither. */
  bytes?: string;
  digest?: string;
}

/** With these, `eject` can give back the user's own grouping and spelling. */
export interface Originals {
  files: Record<string, OriginalFile>;
  /** Where the first release kept each client's `plain`. */
  plain: Partial<Record<ClientId, StoredEntry[]>>;
}

export const originalsFile = (scope: Scope) =>
  new RecordFile<Originals>(join(scope.state, 'originals.json'), {
    version: 1,
    isSound: ({ files, plain }) => isObject(files) && isObject(plain),
  });
