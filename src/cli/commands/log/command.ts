import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const logCommand = defineCommand('log', 'Show the recorded runs of hooks. A direct hook has none', [
  'hookctl log --hook guard',
  'hookctl log --follow',
])
  .option('--json', 'print one JSON object a run')
  .option('--hook <id>', 'only this hook')
  .option('--session <id>', 'only this session; the start of its id will do')
  .option('-f, --follow', 'keep printing runs as they happen');

export type LogOptions = OptionsOf<typeof logCommand>;

loadOnUse(logCommand, async () => (await import('./action.js')).runLog);
