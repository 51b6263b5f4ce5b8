/** What `use` can name. definitions.ts and runtime.ts must each have one entry for every name. */
const BUILTIN_NAMES = ['gate', 'workflow', 'normalize', 'inject', 'recall', 'wrap-up'] as const;

export type BuiltinName = (typeof BUILTIN_NAMES)[number];

export function isBuiltinName(name: string): name is BuiltinName {
  return BUILTIN_NAMES.includes(name as BuiltinName);
}
