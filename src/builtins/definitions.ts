import { gate } from './gate/definition.js';
import { inject } from './inject/definition.js';
import type { BuiltinDefinition } from './types.js';
import { workflow } from './workflow/definition.js';

/** What `use` can name. */
export const BUILTINS: Record<string, BuiltinDefinition> = { gate, workflow, inject };
