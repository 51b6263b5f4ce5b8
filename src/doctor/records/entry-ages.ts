// When each hook last changed. A settings file is written for many reasons, so its time alone would make every hook in
// it look new. hookctl therefore stores a hash of each entry.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { Clues } from '../../clients/types/hook-records.js';
import type { Scope } from '../../model/plan.js';
import { RecordFile } from '../../store/record.js';
import { stateHome } from '../../store/scope.js';
import { isFile, statOf } from '../../support/files.js';
import { canonical, groupBy, isObject, sameValue } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { ancestors, shortHash } from '../../support/paths.js';
import { type DoctorContext, memoised } from '../context.js';
import { type FoundHook, scriptsOf, sourceFileOf, stepOf } from '../hooks.js';
import { isNamed, isPublished, labelsOf } from './attribution.js';

export interface Age {
  hash: string;
  /** The entry has been unchanged since this time, and perhaps for longer. */
  since: number;
  /** Absent for an entry that existed when hookctl first read the file. */
  change?: 'added' | 'edited';
  /** A hash of the hook's event and id, and whether it took the place of one that had those. */
  name?: string;
  isSuccessor?: boolean;
  files?: string[];
}

const agesFile = (scope: Scope) => {
  const homes = Object.values(HOOK_RECORDS).map((records) => records.home());
  return new RecordFile<{ ages: Record<string, Age> }>(
    join(stateHome(), 'entries', `${shortHash([scope.root, ...homes].join())}.json`),
    {
      version: 1,
      isSound: ({ ages }) => isObject(ages) && Object.values(ages).every(isObject),
    },
  );
};

/** An entry has the same key before and after a baseline imports it, whoever starts the hook. */
function hookKey(hook: FoundHook): string {
  const { command, args, url, prompt } = hook.plainFields ?? hook.fields;
  const what = (command ?? url ?? prompt) ? [command, args, url, prompt] : hook.id;
  return shortHash(canonical([hook.client, hook.event, hook.source, what]));
}

const eventKey = ({ client, event }: FoundHook) => `${client} ${event}`;

const labelKey = (hook: FoundHook, hashed: string) => `${eventKey(hook)} ${hashed}`;

function contentOf(hook: FoundHook): string {
  const { timeout, ...fields } = hook.plainFields ?? hook.fields;
  const action = stepOf(hook)?.action;
  const root = sourceFileOf(hook)?.plugin?.root;
  return canonical([fields, hook.matcher || null, hook.timeoutMs, action?.kind === 'builtin' && action, root]);
}

/** For a file that is gone, when the nearest folder above it last changed. */
const changeTimeOf = (file: string) => [file, ...ancestors(dirname(file))].map(statOf).find(Boolean)?.ctimeMs ?? 0;

const agesOf = memoised((context) => {
  const earlier = agesFile(context.scope).peek()?.ages;
  const hooks = context.hooks.filter((hook) => !isPublished(hook));
  const ages: Record<string, Age> = {};
  const note = (key: string, alike: readonly FoundHook[], others: readonly string[], names?: Partial<Age>) => {
    const hash = shortHash(alike.map(contentOf).sort().join());
    const known = earlier?.[key];
    const files = [...new Set(alike.map(({ entryFile }) => entryFile))];
    if (known?.hash === hash) {
      ages[key] = known;
      return;
    }
    const change = known ? 'edited' : earlier && 'added';
    // An installer may give a new file an old time.
    const times = [...files, ...others].map((file) => statOf(file)?.[change ? 'ctimeMs' : 'mtimeMs'] ?? 0);
    const since = Math.floor(Math.max(...times, ...(known?.files ?? []).map(changeTimeOf)));
    ages[key] = { hash, since, change, files, ...names };
  };
  // A hook or a plugin may have been removed from any of its client's settings files.
  const settingsOf = (alike: readonly FoundHook[]) =>
    context.files.flatMap(({ client, plugin, component, path }) =>
      client === alike[0]?.client && !plugin && !component ? path : [],
    );
  const byKey = groupBy(hooks, hookKey);
  const gone = new Set(Object.entries(earlier ?? {}).flatMap(([key, { name }]) => (byKey.has(key) ? [] : name)));
  for (const [key, alike] of byKey) {
    const name = shortHash(alike.map((hook) => `${eventKey(hook)} ${hook.id}`).join());
    note(key, alike, [], { name, isSuccessor: gone.has(name) || undefined });
  }
  for (const [key, alike] of groupBy(hooks, eventKey)) note(key, alike, settingsOf(alike));
  const labelled = hooks.flatMap((hook) =>
    labelsOf(hook, hook.client).map((label) => ({ hook, key: labelKey(hook, shortHash(label)) })),
  );
  for (const [key, each] of groupBy(labelled, (entry) => entry.key)) {
    const alike = each.map(({ hook }) => hook);
    note(key, alike, alike.some(({ inPlugin }) => inPlugin) ? settingsOf(alike) : []);
  }
  return { ages, isSaved: sameValue(ages, earlier) };
});

export function saveAges(context: DoctorContext): void {
  const { ages, isSaved } = agesOf(context);
  if (!isSaved) agesFile(context.scope).write({ ages });
}

export const hasAges = (scope: Scope) => isFile(agesFile(scope).path);

export const ageOf = (hook: FoundHook, context: DoctorContext): Age =>
  agesOf(context).ages[hookKey(hook)] ?? { hash: '', since: Date.now() };

/**
 * The time from which a record with these clues can only be about a current hook. An earlier record may be about a
 * removed hook.
 */
export function trustedSince(hook: FoundHook, clues: Clues, context: DoctorContext): number {
  const { ages } = agesOf(context);
  if (!isNamed(clues)) return ages[eventKey(hook)]?.since ?? 0;
  const age = clues.label && !clues.plugin && !clues.path ? ages[labelKey(hook, clues.label)] : undefined;
  return age?.change === 'edited' ? age.since : 0;
}

/** When the hook's script or its entry is known to have last changed. Earlier runs are not reported. */
export function changedAt(hook: FoundHook, context: DoctorContext): number {
  const { since, change } = ageOf(hook, context);
  const scripts = scriptsOf(hook).map((path) => Math.floor(context.disk.stat(path)?.mtimeMs ?? 0));
  return Math.max(change === 'edited' ? since : 0, ...scripts);
}
