import { editBaseline } from '../../baseline/edit.js';
import { editText, readBytes } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { type Backup, joinBackups } from '../../store/backups.js';
import { withScopeLock } from '../../store/lock.js';
import { UserError } from '../../support/errors.js';
import { isObject, type Json, type JsonObject, toList, valueAt, withValues } from '../../support/json.js';
import { type SyncResult, syncLocked } from '../apply/sync.js';
import { writeOrThrow } from '../write/write.js';

/** A hook that a layer declares can only be dropped with `false`. Any other goes, and so does each mention of it. */
function withoutHook(own: JsonObject, id: string, isInherited: boolean): JsonObject {
  if (isInherited) return withValues(own, [[['hooks', id], false]]);
  const mentions = Object.entries(isObject(own.hooks) ? own.hooks : {}).flatMap(([other, spec]) =>
    ['before', 'after'].flatMap((key): [string[], Json | undefined][] => {
      const named = toList(valueAt(spec, [key]));
      const rest = named.filter((name) => String(name) !== id);
      return rest.length < named.length ? [[['hooks', other, key], rest.length > 0 ? rest : undefined]] : [];
    }),
  );
  return withValues(own, [...mentions, [['hooks', id], undefined]]);
}

/** Takes a hook out of the baseline and out of the clients' files. Its script stays. */
export function removeHook(scope: Scope, id: string): Promise<{ plan: Plan; backup?: Backup; synced: SyncResult }> {
  return withScopeLock(scope, async () => {
    const { file, layers } = loadPlan(scope).baseline;
    const isInherited = layers.slice(0, -1).some(({ value }) => valueAt(value, ['hooks', id]) !== undefined);
    const before = readBytes(file);
    const draft = editBaseline({ file, text: layers.at(-1)?.text ?? '' }, (own) => withoutHook(own, id, isInherited));
    try {
      loadPlan(scope, { draft });
    } catch (error) {
      throw error instanceof UserError ? new UserError(`the hook was not removed: ${error.reason}`) : error;
    }
    const after = editText(before, file, () => draft.text);
    const backup = await writeOrThrow(scope, 'remove', [{ path: file, before, after, changes: [] }]);
    const plan = loadPlan(scope);
    const synced = await syncLocked(plan, { reason: 'remove', mode: 'edits', isAutomatic: true });
    return { plan, synced, backup: joinBackups(scope, backup, synced.backup) };
  });
}
