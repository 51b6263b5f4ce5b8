// One id names one hook in a scope, so that a command can take it.

import { canonical } from '../support/json.js';
import { hookNamer } from '../sync/naming/ids.js';
import { jobOf } from '../sync/naming/job.js';
import { type FoundHook, sourceFileOf } from './hooks.js';

/** The project's own hooks keep the plain names. */
function rank(hook: FoundHook): number {
  const { scope, inPlugin, component } = hook;
  return (sourceFileOf(hook)?.isPublished ? 4 : 0) + (inPlugin || component ? 2 : 0) + (scope === 'user' ? 1 : 0);
}

function ownerOf(hook: FoundHook): string | undefined {
  const { component, scope } = hook;
  return (
    component?.name ?? sourceFileOf(hook)?.plugin?.name.replace(/@.*/, '') ?? (scope === 'user' ? scope : undefined)
  );
}

/**
 * Gives a longer id to each entry whose name a baseline's hook, or another entry, has already. One script of one source
 * is one hook, on however many events and clients, unless it has two different commands on one event.
 */
export function withDistinctIds(hooks: readonly FoundHook[]): FoundHook[] {
  const declared = hooks.filter((hook) => !sourceFileOf(hook));
  const idOf = hookNamer(declared.map(({ id }) => id));
  /** Its client tells an entry from a baseline's hook that runs only on others. */
  const clientOf = ({ id, client }: FoundHook) => {
    const namesakes = declared.filter((other) => other.id === id);
    return namesakes.length > 0 && namesakes.every((other) => other.client !== client) ? client : undefined;
  };
  const jobs = new Map<string, { id: string; commands: Map<string, string> }[]>();
  const ids = new Map<FoundHook, string>();
  for (const hook of hooks.toSorted((a, b) => rank(a) - rank(b))) {
    if (!('entry' in hook.origin)) continue;
    const { entry } = hook.origin;
    const job = canonical([hook.source, entry.handler.name, jobOf(entry).key]);
    const [place, command] = [`${hook.client} ${hook.event}`, canonical([entry.handler.command, entry.handler.args])];
    const alike = jobs.get(job) ?? [];
    const same = alike.find(({ commands }) => (commands.get(place) ?? command) === command);
    const own = same ?? { id: idOf(entry, ownerOf(hook) ?? clientOf(hook)), commands: new Map() };
    if (!same) jobs.set(job, [...alike, own]);
    own.commands.set(place, command);
    ids.set(hook, own.id);
  }
  return hooks.map((hook) => (ids.has(hook) ? { ...hook, id: ids.get(hook) ?? hook.id } : hook));
}
