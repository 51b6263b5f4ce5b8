import type { Scope } from '../model/plan.js';
import type { JsonObject } from '../support/json.js';
import { isObject } from '../support/json.js';
import { join } from '../support/path.js';
import { ORIGINALS_MIGRATIONS } from './migrations.js';
import { RecordFile } from './record.js';

/** A client's file as `init` found and left it. */
export interface OriginalFile {
  before?: JsonObject;
  /** The content before, in base64, and a digest of the content after. */
  bytes?: string;
  digest?: string;
}

/** With these, `eject` can give back the user's own grouping and spelling. */
export interface Originals {
  files: Record<string, OriginalFile>;
}

export const originalsFile = (scope: Scope) =>
  new RecordFile<Originals>(join(scope.state, 'originals.json'), {
    version: 2,
    migrations: ORIGINALS_MIGRATIONS,
    isSound: ({ files }) => isObject(files),
  });
