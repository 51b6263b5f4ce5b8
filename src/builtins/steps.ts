import type { EventChains } from '../model/plan.js';
import type { BuiltinName } from './names.js';
import type { RulesOf } from './runtime.js';

/** Each hook that uses a built-in, once, with its compiled options. */
export function builtinsIn<Name extends BuiltinName>(chains: EventChains, name: Name) {
  const found = new Map<string, RulesOf<Name>>();
  for (const { id, action } of Object.values(chains).flat()) {
    if (action.kind === 'builtin' && action.name === name) found.set(id, action.options as RulesOf<Name>);
  }
  return [...found].map(([id, options]) => ({ id, options }));
}
