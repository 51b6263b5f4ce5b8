// One id names one hook in a scope, so that a command can take it.

import { canonical } from '../support/json.js';
import { slug, takeName } from '../sync/compare/hook-names.js';
import { type FoundHook, sourceFileOf } from './hooks.js';

/** The project's own hooks keep the plain names. */
function rank(hook: FoundHook): number {
  const { scope, inPlugin, component } = hook;
  return (sourceFileOf(hook)?.isPublished ? 4 : 0) + (inPlugin || component ? 2 : 0) + (scope === 'user' ? 1 : 0);
}

/** One command of one source is one hook, on however many events and clients. */
function identity(hook: FoundHook): string {
  const { type, command, args, url, prompt, tool } = hook.fields;
  return canonical([hook.source, hook.id, type, command, args, url, prompt, tool]);
}

/** Gives a longer id to each entry whose name a baseline's hook, or another entry, has already. */
export function withDistinctIds(hooks: readonly FoundHook[]): FoundHook[] {
  const taken = new Set(hooks.filter((hook) => !sourceFileOf(hook)).map(({ id }) => id));
  const ids = new Map<string, string>();
  for (const hook of hooks.filter(sourceFileOf).sort((a, b) => rank(a) - rank(b))) {
    const { id, event, scope, component } = hook;
    const owner = component?.name ?? sourceFileOf(hook)?.plugin?.name.replace(/@.*/, '');
    const ending = slug(owner ?? (scope === 'user' ? scope : event));
    if (!ids.has(identity(hook))) ids.set(identity(hook), takeName([id, `${id}-${ending}`], taken));
  }
  return hooks.map((hook) => (sourceFileOf(hook) ? { ...hook, id: ids.get(identity(hook)) ?? hook.id } : hook));
}
