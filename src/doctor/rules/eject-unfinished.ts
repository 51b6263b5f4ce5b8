import { isEjected } from '../../store/ejection.js';
import { companionFiles, localEntryFiles, usesHookctl } from '../../sync/adopt/eject/remains.js';
import { hookctl } from '../commands.js';
import { defineRule } from '../rule.js';

export const ejectUnfinished = defineRule({
  id: 'eject-unfinished',
  // The baseline has been ejected, but some of hookctl's entries or files are still here.
  description: "An eject has left something of hookctl's behind",
  check({ scope }) {
    if (!isEjected(scope)) return [];
    const [file] = [...localEntryFiles(scope).map(({ path }) => path), ...companionFiles(scope)];
    const isShared = usesHookctl(scope);
    if (!file && !isShared) return [];
    return [
      {
        severity: 'warning',
        message: `The ${scope.kind} baseline has been ejected, but some of hookctl's entries or files are still here.`,
        fix: `Run ${hookctl(scope, 'eject')}.`,
        file,
        onThisMachine: !isShared,
      },
    ];
  },
});
