import type { EventChains } from '../model/plan.js';

/** Each hook that uses a built-in, once, with its compiled options. */
export function builtinsIn<Options>(chains: EventChains, name: string): { id: string; options: Options }[] {
  const found = new Map<string, Options>();
  for (const { id, action } of Object.values(chains).flat()) {
    if (action.kind === 'builtin' && action.name === name) found.set(id, action.options as Options);
  }
  return [...found].map(([id, options]) => ({ id, options }));
}
