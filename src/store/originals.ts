import { join } from 'node:path';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { JsonObject } from '../support/json.js';
import { isObject } from '../support/json.js';
import type { StoredEntry } from './formats.js';
import { RecordFile } from './record.js';

/** The hooks as `init` found and left them, so that `eject` can give back the user's own grouping and spelling. */
export interface Originals {
  files: Record<string, { before?: JsonObject; after: JsonObject }>;
  /** What the imported baseline came to, as plain entries. */
  plain: Partial<Record<ClientId, StoredEntry[]>>;
}

export const originalsFile = (scope: Scope) =>
  new RecordFile<Originals>(join(scope.state, 'originals.json'), {
    version: 1,
    isSound: ({ files, plain }) => isObject(files) && isObject(plain),
  });
