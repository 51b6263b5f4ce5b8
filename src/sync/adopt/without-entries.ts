import type { ClientConfig } from '../../clients/types/config.js';
import type { Registration } from '../../model/registration.js';
import type { JsonObject } from '../../support/json.js';

/** A file's value without some of its entries, on whichever events they are. */
export function withoutEntries(
  { hookFile }: ClientConfig,
  root: JsonObject,
  removes: (entry: Registration) => boolean,
): JsonObject {
  const events = new Set(hookFile.read(root).map(({ event }) => event));
  return [...events].reduce((rest, event) => hookFile.replace(rest, event, removes), root);
}
