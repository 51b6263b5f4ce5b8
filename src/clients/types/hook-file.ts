import type { PlacedRegistration, Registration } from '../../model/registration.js';
import type { Json, JsonObject, KeyPath } from '../../support/json.js';
import type { Fault } from './config.js';

/** A malformed part of a file as it was meant. `value` takes the place of the fault's `remove`. */
export interface Correction {
  value: Json;
  /** What was done, in the past tense. */
  summary: string;
}

/** An edit at one entry's position. Without `instead` the entry stays, and with an empty list it is removed. */
export interface Splice {
  before?: Registration[];
  instead?: Registration[];
  after?: Registration[];
}

/**
 * How a client's file stores its entries. Every client keeps an event's entries under `hooks.EVENT`. Only the adapter
 * knows the structure below that.
 */
export interface HookFile {
  /** The content of a hook file with no entries, if that is not an empty object. */
  frame?: JsonObject;
  /** The well-formed entries, in file order. */
  read(root: JsonObject): PlacedRegistration[];
  /** Changes an event's entries where they stand. Those for which `edit` gives nothing stay as they are. */
  splice(root: JsonObject, event: string, edit: (entry: PlacedRegistration) => Splice | undefined): JsonObject;
  /** Adds entries after an event's others, laid out as a person would write them. */
  append(root: JsonObject, event: string, added: readonly Registration[]): JsonObject;
  /** Where an entry's `matcher`, or one of its fields, is written. A field with two names needs the file's `root`. */
  fieldPath(entry: PlacedRegistration, field: string, root?: JsonObject): KeyPath;
  /** Undefined unless the fault has one plain meaning. */
  repair?(root: JsonObject, fault: Fault): Correction | undefined;
}
