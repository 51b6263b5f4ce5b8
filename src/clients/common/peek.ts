import { readLiveOnce } from '../../formats/live-file.js';
import { isFile } from '../../support/files.js';
import type { JsonObject } from '../../support/json.js';

/** The object in a JSON file. A missing or damaged file gives an empty object. */
export function peekJson(path: string): JsonObject {
  const live = isFile(path) ? readLiveOnce(path, 'json') : undefined;
  return live?.state === 'sound' ? live.value : {};
}
