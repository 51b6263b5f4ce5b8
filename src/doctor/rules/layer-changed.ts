import { meanwhile } from '../../plan/denied-tools.js';
import { ChangedLayer } from '../../plan/lock/layer-error.js';
import { defineRule } from '../rule.js';

export const layerChanged = defineRule({
  id: 'layer-changed',
  // A layer on this machine is not [the one in the lock file](teams.md#when-a-layer-changes), so nothing is written.
  description: 'An installed layer is not the one in the lock file',
  check: ({ broken }) =>
    broken.flatMap(({ scope, error }) =>
      error instanceof ChangedLayer
        ? {
            severity: 'error',
            message: `The baseline cannot be applied: ${error.difference}. ${meanwhile(scope)}`,
            fix: error.way,
            file: error.place?.file,
          }
        : [],
    ),
});
