import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const whyCommand = defineCommand('why', 'Explain the latest blocks and failures, or a whole session', [
  'hookctl why',
  'hookctl why --session 3f2a',
  "hookctl why --save 'no force push'",
])
  .option('--session <id>', "show this session's events in time order; the start of its id will do")
  .option('--save <name>', 'write the newest block as a case for `test --cases`')
  .option('--json', 'print the result as JSON');

export type WhyOptions = OptionsOf<typeof whyCommand>;

loadOnUse(whyCommand, async () => (await import('./action.js')).runWhy);
