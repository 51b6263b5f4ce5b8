// Since when each hook has been as it is. A settings file is written for many reasons, so its time alone would make
// every hook in it new. hookctl therefore remembers a hash of each entry.

import { join } from 'node:path';
import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { Scope } from '../../model/plan.js';
import { RecordFile } from '../../store/record.js';
import { stateHome } from '../../store/scope.js';
import { isFile, statOf } from '../../support/files.js';
import { canonical, groupBy, isObject, sameValue } from '../../support/json.js';
import { shortHash } from '../../support/paths.js';
import { type DoctorContext, memoised } from '../context.js';
import { type FoundHook, isDispatched, scriptsOf, sourceFileOf, stepOf } from '../hooks.js';

export interface Age {
  hash: string;
  /** It has been as it is since this time, and perhaps for longer. */
  since: number;
  /** Missing for what was there at hookctl's first look. */
  change?: 'added' | 'edited';
  /** A hash of the hook's event and id, and whether it took the place of one that had those. */
  name?: string;
  isSuccessor?: boolean;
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

/** An entry is the same one before and after a baseline has taken it on. */
function hookKey(hook: FoundHook): string {
  const { command, args, url, prompt } = hook.fields;
  const what = isDispatched(hook) ? hook.id : [command, args, url, prompt];
  return shortHash(canonical([hook.client, hook.event, hook.source, what]));
}

const eventKey = ({ client, event }: FoundHook) => `${client} ${event}`;

function contentOf(hook: FoundHook): string {
  const step = isDispatched(hook) ? stepOf(hook) : undefined;
  return canonical([
    hook.fields,
    hook.matcher || null,
    step?.action,
    step?.timeoutMs,
    sourceFileOf(hook)?.plugin?.root,
  ]);
}

const agesOf = memoised((context) => {
  const earlier = agesFile(context.scope).peek()?.ages;
  const hooks = context.hooks.filter((hook) => !sourceFileOf(hook)?.isPublished);
  const ages: Record<string, Age> = {};
  const note = (
    key: string,
    alike: readonly FoundHook[],
    files: readonly string[],
    names?: Pick<Age, 'name' | 'isSuccessor'>,
  ) => {
    const hash = shortHash(alike.map(contentOf).sort().join());
    const known = earlier?.[key];
    const change = known ? 'edited' : earlier && 'added';
    // An installer may give a new file an old time.
    const times = files.map((file) => statOf(file)?.[change ? 'ctimeMs' : 'mtimeMs'] ?? 0);
    ages[key] = known?.hash === hash ? known : { hash, since: Math.floor(Math.max(...times)), change, ...names };
  };
  const filesOf = (alike: readonly FoundHook[]) => alike.map(({ entryFile }) => entryFile);
  const byKey = groupBy(hooks, hookKey);
  const gone = new Set(Object.entries(earlier ?? {}).flatMap(([key, { name }]) => (byKey.has(key) ? [] : name)));
  for (const [key, alike] of byKey) {
    const name = shortHash(alike.map((hook) => `${eventKey(hook)} ${hook.id}`).join());
    note(key, alike, filesOf(alike), { name, isSuccessor: gone.has(name) || undefined });
  }
  for (const [key, alike] of groupBy(hooks, eventKey)) {
    // A hook may have left any of the client's files.
    const files = context.files.filter(
      ({ client, plugin, component }) => client === alike[0]?.client && !plugin && !component,
    );
    note(key, alike, [...filesOf(alike), ...files.map(({ path }) => path)]);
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

/** Since when the hook's event has had the hooks that it has now. */
export const eventAgeOf = (hook: FoundHook, context: DoctorContext) => agesOf(context).ages[eventKey(hook)]?.since ?? 0;

/** When the hook's script or its entry is known to have last changed. What it did before that is no finding. */
export function changedAt(hook: FoundHook, context: DoctorContext): number {
  const { since, change } = ageOf(hook, context);
  const scripts = scriptsOf(hook).map((path) => Math.floor(context.disk.stat(path)?.mtimeMs ?? 0));
  return Math.max(change === 'edited' ? since : 0, ...scripts);
}
