import type { BuiltinDefinition } from './types.js';

/** What `use` can name. */
export const BUILTINS: Record<string, BuiltinDefinition> = {};
