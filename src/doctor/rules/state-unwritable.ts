import { accessSync, constants } from 'node:fs';
import { ledgerFolder } from '../../store/ledger.js';
import { describeError } from '../../support/errors.js';
import { statOf } from '../../support/files.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { defineRule } from '../rule.js';

function whyUnwritable(folder: string): string | undefined {
  const nearest = ancestors(folder).find((path) => statOf(path)) ?? folder;
  const stat = statOf(nearest);
  if (!stat?.isDirectory()) return `${displayPath(nearest)} is not a folder.`;
  if ((stat.mode & 0o222) === 0) return `${displayPath(nearest)} is read-only.`;
  try {
    accessSync(nearest, constants.W_OK);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

export const stateUnwritable = defineRule({
  id: 'state-unwritable',
  description: 'hookctl cannot write its ledger and backups',
  onThisMachine: true,
  check({ scope, plan }) {
    const why = plan && (whyUnwritable(scope.state) ?? whyUnwritable(ledgerFolder(scope)));
    if (!why) return [];
    return [
      {
        severity: 'error',
        message: `hookctl cannot write its state, so it records no run and repairs no file: ${why}`,
        fix: 'Make it writable, or point XDG_STATE_HOME at a folder that is.',
      },
    ];
  },
});
