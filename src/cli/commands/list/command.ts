import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const listCommand = defineCommand(
  'list',
  "Show each event's hooks, who runs them, and their runs and evidence",
  ['hookctl list', 'hookctl list --all'],
)
  .option('--all', 'show every hook that fires: of both baselines, settings files, plugins, skills and agents')
  .option('--json', 'print the hooks as JSON')
  .option('--session <id>', "count the runs of this session's latest turn");

export type ListOptions = OptionsOf<typeof listCommand>;

loadOnUse(listCommand, async () => (await import('./action.js')).runList);
