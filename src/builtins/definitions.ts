import { gate } from './gate/definition.js';
import { inject } from './inject/definition.js';
import { normalize } from './normalize/definition.js';
import { recall } from './recall/definition.js';
import type { BuiltinDefinition } from './types.js';
import { workflow } from './workflow/definition.js';
import { wrapUp } from './wrap-up/definition.js';

/** What `use` can name. */
export const BUILTINS: Record<string, BuiltinDefinition> = {
  gate,
  workflow,
  normalize,
  inject,
  recall,
  'wrap-up': wrapUp,
};
