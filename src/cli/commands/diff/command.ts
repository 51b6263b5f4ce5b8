import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const diffCommand = defineCommand(
  'diff',
  'See how the live files differ from the baseline, and keep or drop each change',
  ['hookctl diff', 'hookctl diff --json'],
)
  .option('--plain', 'print text, as when piped, instead of opening the terminal UI')
  .option('--json', 'print the changes as JSON');

export type DiffOptions = OptionsOf<typeof diffCommand>;

loadOnUse(diffCommand, async () => (await import('./action.js')).runDiff);
