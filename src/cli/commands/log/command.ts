import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const logCommand = defineCommand('log', "Show the runs of hooks, from the ledger and the clients' own records", [
  'hookctl log --hook guard --output',
  'hookctl log --follow',
])
  .option('--json', 'print one JSON object a run')
  .option('--hook <id>', 'only this hook')
  .option('--session <id>', 'only this session; the start of its id will do')
  .option('--output', 'add what each run printed, where its client recorded that')
  .option('-f, --follow', 'keep printing runs as they happen');

export type LogOptions = OptionsOf<typeof logCommand>;

loadOnUse(logCommand, async () => (await import('./action.js')).runLog);
