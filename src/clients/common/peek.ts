import { readLiveOnce } from '../../formats/live-file.js';
import { isFile } from '../../support/files.js';
import type { JsonObject } from '../../support/json.js';

/** What a JSON file holds. One that is missing or damaged holds nothing. */
export function peekJson(path: string): JsonObject {
  const live = isFile(path) ? readLiveOnce(path, 'json') : undefined;
  return live?.state === 'sound' ? live.value : {};
}
