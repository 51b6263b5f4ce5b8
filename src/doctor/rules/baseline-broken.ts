import { EditedCopy } from '../../baseline/vendored.js';
import { meanwhile } from '../../plan/denied-tools.js';
import { ChangedLayer } from '../../plan/lock/layer-error.js';
import { describeError, UserError } from '../../support/errors.js';
import { hookctl } from '../commands.js';
import { defineRule } from '../rule.js';

export const baselineBroken = defineRule({
  id: 'baseline-broken',
  // The baseline, or a layer in its own repository, has an error. The last good baseline stays in force.
  description: 'The baseline cannot be compiled',
  check: ({ broken, layer }) =>
    broken.flatMap(({ scope, error }) => {
      if (error instanceof ChangedLayer || error instanceof EditedCopy) return [];
      const place = error instanceof UserError ? error.place : undefined;
      const reason = error instanceof UserError ? error.reason : describeError(error);
      const wording = layer
        ? {
            message: `The layer is broken: ${reason}`,
            fix: 'Correct that line. Until then, no baseline that extends the layer can be applied.',
          }
        : {
            message: `The ${scope.kind} baseline is broken: ${reason} ${meanwhile(scope, 'one')}`,
            fix: `Fix the baseline, then run ${hookctl(scope, 'apply')}.`,
          };
      return {
        severity: 'error',
        ...wording,
        file: place?.file ?? layer?.file,
        line: place?.line,
      };
    }),
});
