import { gate } from './gate/definition.js';
import { inject } from './inject/definition.js';
import type { BuiltinName } from './names.js';
import { normalize } from './normalize/definition.js';
import { recall } from './recall/definition.js';
import type { RulesOf } from './runtime.js';
import type { BuiltinDefinition } from './types.js';
import { workflow } from './workflow/definition.js';
import { wrapUp } from './wrap-up/definition.js';

export const BUILTINS: { [Name in BuiltinName]: BuiltinDefinition<unknown, RulesOf<Name>> } = {
  gate,
  workflow,
  normalize,
  inject,
  recall,
  'wrap-up': wrapUp,
};
