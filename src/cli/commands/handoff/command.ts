import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const handoffCommand = defineCommand('handoff', 'Sum up a session for someone who cannot see its transcript', [
  'hookctl handoff',
  'hookctl handoff 854c1bbd --json',
  "hookctl handoff 'refund for order 12'",
])
  .argument('[session]')
  .option('--session <id>', 'the same as the argument')
  .option('--json', 'print it as JSON instead of Markdown');

export type HandoffOptions = OptionsOf<typeof handoffCommand>;

loadOnUse(handoffCommand, async () => (await import('./action.js')).runHandoff);
