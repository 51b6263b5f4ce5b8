// Adds a template to a baseline that exists. Whatever the baseline says already stays.

import { isMap, isNode, parseDocument, type YAMLMap } from 'yaml';
import { type Draft, editBaseline } from '../../baseline/edit.js';
import type { Template } from '../../baseline/starter.js';
import { newlineOf } from '../../formats/read.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Plan } from '../../plan/compile.js';
import {
  canonical,
  type Json,
  type JsonObject,
  leaves,
  sameValue,
  toList,
  uniqueValues,
  valueAt,
  withValues,
} from '../../support/json.js';
import { takeName } from '../naming/ids.js';
import { jobOf } from '../naming/job.js';
import { aboveSections, freshLayers, ownLayers } from './add-layers.js';
import { entryOf } from './gather-hooks.js';
import type { Edit } from './profile-edits.js';

/** Equal for a template's hook and the user's edit of it. Two gates have nothing but their ids to go by. */
function roleOf(id: string, spec: HookSpec): string {
  const { use, with: options } = spec;
  return use ? canonical([use, options?.file ?? options?.rules ?? (use === 'gate' && id)]) : jobOf(entryOf(spec)).key;
}

/** The id that each of the template's hooks has or gets in the baseline, and those that are new there. */
function placeHooks({ hooks, baseline }: Plan, { name }: Template, wanted: Record<string, HookSpec>) {
  const present = new Map(hooks.map(({ id, spec }) => [roleOf(id, spec), id]));
  const taken = new Set([...baseline.hookIds, ...Object.keys(wanted)]);
  const ids = new Map<string, string>();
  const added: string[] = [];
  for (const [id, spec] of Object.entries(wanted)) {
    const renamed = `${id}-${name}`;
    const isDropped = baseline.value.hooks?.[id] === false;
    const known = isDropped ? id : (present.get(roleOf(id, spec)) ?? present.get(roleOf(renamed, spec)));
    ids.set(id, known ?? (baseline.hookIds.includes(id) ? takeName([renamed], taken) : id));
    if (!known) added.push(id);
  }
  return { ids, added };
}

/** The template's layers go first, so that the user's own still decide. */
function layerEdits(plan: Plan, names: readonly string[]): Edit[] {
  const fresh = freshLayers(plan, names);
  return fresh.length > 0 ? [[['extends'], [...fresh, ...ownLayers(plan)]]] : [];
}

/** Lists gain the template's items, and any other value is set only where the baseline has none. */
function settingEdits({ baseline, clients }: Plan, template: JsonObject): Edit[] {
  return clients.flatMap((client) => {
    const at = ['clients', client, 'settings'];
    return leaves((valueAt(template, at) ?? {}) as JsonObject, at).flatMap(([path, value]): Edit[] => {
      const now = valueAt(baseline.value as JsonObject, path);
      if (now === undefined) return [[path, value]];
      if (
        !Array.isArray(now) ||
        !Array.isArray(value) ||
        sameValue(uniqueValues([...now, ...value]), uniqueValues(now))
      )
        return [];
      return [[path, uniqueValues([...toList(valueAt(baseline.layers.at(-1)?.value, path)), ...value])]];
    });
  });
}

/** Puts the template's comments above the hooks that were added. `ids` maps its ids to theirs. */
function withComments(draft: Draft, { document }: Template, ids: ReadonlyMap<string, string>): Draft {
  const [hooks, source] = [parseDocument(draft.text).get('hooks'), document.get('hooks') as YAMLMap];
  if (!isMap(hooks) || hooks.flow) return draft;
  const comments = new Map(
    source.items.map(({ key }, index) => [
      ids.get(String(key)),
      (isNode(key) && key.commentBefore) || (index === 0 && source.commentBefore),
    ]),
  );
  const text = hooks.items.reduceRight((text, { key }) => {
    const comment = comments.get(String(key));
    const at = isNode(key) ? key.range?.[0] : undefined;
    if (!comment || at === undefined) return text;
    const lineEnd = newlineOf(text) + text.slice(text.lastIndexOf('\n', at) + 1, at);
    return (
      text.slice(0, at) +
      comment
        .split('\n')
        .map((line) => `#${line}${lineEnd}`)
        .join('') +
      text.slice(at)
    );
  }, draft.text);
  return { ...draft, text };
}

/** The template's files, with its cases naming each hook as the baseline does. */
function filesWithIds({ files }: Template, idOf: (id: string) => string): Template['files'] {
  return files.map((file) => {
    if (!/\/tests\/.*\.yaml$/.test(file.path)) return file;
    const text = String(file.bytes).replace(/(?<=\bby: )[\w-]+/g, (id) => {
      const own = idOf(id);
      return own === id ? id : JSON.stringify(own);
    });
    return { ...file, bytes: Buffer.from(text) };
  });
}

export function addTemplate(plan: Plan, draft: Draft, template: Template) {
  const value = template.document.toJS() as JsonObject;
  const wanted = value.hooks as Record<string, HookSpec>;
  const { ids, added } = placeHooks(plan, template, wanted);
  const idOf = (id: string) => ids.get(id) ?? id;
  const isStandalone = (id: string) => plan.hooks.some((hook) => hook.id === id && hook.spec.standalone);
  const hookEdits = added.flatMap((id): Edit[] => {
    const spec = wanted[id] ?? {};
    const order = (['before', 'after'] as const).map((key): Edit => {
      const others = toList(spec[key])
        .map(idOf)
        .filter((other) => !isStandalone(other));
      return [['hooks', idOf(id), key], others.length > 1 ? others : others[0]];
    });
    return [[['hooks', idOf(id)], spec as Json], ...order];
  });
  const edits = [...layerEdits(plan, toList(value.extends).map(String)), ...settingEdits(plan, value), ...hookEdits];
  const edited = editBaseline(draft, (own) => withValues(own, edits), aboveSections(plan));
  return {
    draft: withComments(edited, template, new Map(added.map((id) => [id, idOf(id)]))),
    template: { ...template, files: filesWithIds(template, idOf) },
    notes: added
      .filter((id) => idOf(id) !== id)
      .map((id) => `The baseline has another hook "${id}", so the template's is "${idOf(id)}".`),
  };
}
