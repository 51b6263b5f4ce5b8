import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const promoteCommand = defineCommand(
  'promote',
  'Move live values or hooks, or ones that were reset, into the baseline',
  [
    'hookctl promote model permissions.allow',
    'hookctl promote hooks.Stop.notify --before usage',
    "hookctl promote 'Bash(npm test)'",
    'hookctl promote --all',
  ],
)
  .argument('[key...]')
  .option('--all', 'every live edit, except values that look like secrets')
  .option('--file <path>', 'only from this live file')
  .option('--profile <name>', "only from this profile of the user's baseline")
  .option('--from <backup>', 'take the values that this backup holds, instead of the live ones')
  .option('--before <hook>', 'place a promoted hook before this one in its chain')
  .option('--dry-run', 'show what would be written, and write nothing');

export type PromoteOptions = OptionsOf<typeof promoteCommand>;

loadOnUse(promoteCommand, async () => (await import('./action.js')).runPromote);
