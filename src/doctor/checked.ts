import { type FoundHook, sourceFileOf, stepOf } from './hooks.js';

/** How much doctor looked at, so that a clean result can be told from an empty one. */
export interface Checked {
  hooks: number;
  /** The files that declare the hooks. */
  files: string[];
  plugins: number;
}

export function whatWasChecked(hooks: readonly FoundHook[]): Checked {
  // A baseline's hook counts once, on however many events and clients.
  const distinct = new Set(hooks.map((hook) => (stepOf(hook) ? `${hook.scope} ${hook.id}` : hook)));
  return {
    hooks: distinct.size,
    files: [...new Set(hooks.map((hook) => hook.place().file))],
    plugins: new Set(hooks.flatMap((hook) => sourceFileOf(hook)?.plugin?.root ?? [])).size,
  };
}
