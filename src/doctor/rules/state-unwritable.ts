import { ledgerFolder } from '../../store/ledger.js';
import { LEAVE_SANDBOX, MAKE_WRITABLE, obstacleTo } from '../../store/writable.js';
import { defineRule } from '../rule.js';

export const stateUnwritable = defineRule({
  id: 'state-unwritable',
  description: 'hookctl cannot write its ledger and backups',
  onThisMachine: true,
  check({ scope, plan, skipped }) {
    const obstacle = plan && (obstacleTo(scope.state) ?? obstacleTo(ledgerFolder(scope)));
    if (!obstacle) return [];
    const { why, isConfined } = obstacle;
    if (isConfined) {
      // A client runs hooks outside the sandbox that it gives the agent's commands.
      skipped.push({
        severity: 'info',
        subject: "Whether hooks can write hookctl's state",
        reason: why,
        fix: LEAVE_SANDBOX,
      });
      return [];
    }
    const message = `hookctl cannot write its state, so it records no run and repairs no file: ${why}.`;
    return [{ severity: 'error', message, fix: MAKE_WRITABLE }];
  },
});
