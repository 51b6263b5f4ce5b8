import { patchJson } from '../formats/json-patch.js';
import type { Placement } from '../formats/members.js';
import { moveMember } from '../formats/yaml-move.js';
import { patchYaml } from '../formats/yaml-patch.js';
import type { HookSpec } from '../model/hook-spec.js';
import { formatDotted } from '../support/dotted.js';
import { UserError } from '../support/errors.js';
import { compact, type JsonObject, sameValue, valueAt, withValue } from '../support/json.js';
import type { Baseline } from './load.js';
import { parseSource } from './source.js';

// Edits of a baseline's text that change only the lines they must. Nothing here touches the disk:
// give the result to `loadPlan` to check it, and then to the writer.

/** A baseline file's text, perhaps not yet written. */
export interface Draft {
  file: string;
  text: string;
}

export const draftOf = ({ file, layers }: Baseline): Draft => ({ file, text: layers.at(-1)?.text ?? '' });

function readsAs({ file, text }: Draft, value: JsonObject): boolean {
  try {
    return sameValue(parseSource(text, file).value, value);
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Makes any number of changes in one pass, and proves that the new text reads back as the value that was meant. */
export function editBaseline(draft: Draft, change: (value: JsonObject) => JsonObject, place?: Placement): Draft {
  const { file, text } = draft;
  const old = parseSource(text, file).value;
  const value = change(old);
  const edited = {
    file,
    text: file.endsWith('.json') ? patchJson(text, value, place) : patchYaml(text, old, value, place),
  };
  if (readsAs(edited, value)) return edited;
  throw new UserError(
    'hookctl cannot make this change without changing other values too, as when an alias shares them. Make it by hand.',
    { file },
  );
}

/** Moves a hook's lines beyond another's. The draft stays as it is if it lacks one, or an alias would pass its anchor. */
export function moveHookPast(draft: Draft, id: string, other: string): Draft {
  const { file, text } = draft;
  const moved = { file, text: moveMember(text, ['hooks'], id, other) };
  return readsAs(moved, parseSource(text, file).value) ? moved : draft;
}

function withHook(root: JsonObject, id: string, spec: HookSpec): JsonObject {
  const path = ['hooks', id];
  if (valueAt(root, path) !== undefined) throw new UserError(`The baseline has ${formatDotted(path)} already.`);
  return withValue(root, path, compact(spec as JsonObject));
}

/** Puts each new hook directly above the one that `before` names for it. */
export function amongHooks(before: ReadonlyMap<string, string | undefined>): Placement {
  return (path, key) => (sameValue(path, ['hooks']) ? before.get(key) : undefined);
}

/** Adds a hook above the hook `before` of this file, or else as the last. */
export function insertHook(draft: Draft, id: string, spec: HookSpec, before?: string): Draft {
  return editBaseline(draft, (root) => withHook(root, id, spec), amongHooks(new Map([[id, before]])));
}
