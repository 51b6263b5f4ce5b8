import { EditedCopy, wayToRestore } from '../../baseline/vendored.js';
import { meanwhile } from '../../plan/denied-tools.js';
import { editedFiles } from '../analysis/vendor-edits.js';
import { defineRule, type RuleFinding } from '../rule.js';

export const vendorEdited = defineRule({
  id: 'vendor-edited',
  // A [vendored](teams.md#vendoring) file does not match its digest, is missing, or was added.
  description: 'A vendored file is not as hookctl wrote it',
  check(context) {
    const edits = editedFiles(context);
    // A session start has already said why a baseline does not load.
    const refused = context.broken.flatMap(({ scope, error }): RuleFinding[] =>
      error instanceof EditedCopy && !context.atSessionStart
        ? [
            {
              severity: 'error',
              message: `The ${scope.kind} baseline cannot be applied: ${error.problem}. ${meanwhile(scope)}`,
              fix: wayToRestore(scope),
              file: error.place?.file,
            },
          ]
        : [],
    );
    return [...refused, ...edits.filter(({ file }) => !refused.some((each) => each.file === file))];
  },
});
