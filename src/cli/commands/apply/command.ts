import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const applyCommand = defineCommand('apply', "Regenerate the clients' files from the baseline now", [
  'hookctl apply',
  'hookctl apply --check',
])
  .option('--dry-run', 'show what would change, and write nothing')
  .option('--check', 'write nothing, and exit 1 if anything would change')
  .option('--force', 'accept an older layer, or a new endpoint for a credential that you have');

export type ApplyOptions = OptionsOf<typeof applyCommand>;

loadOnUse(applyCommand, async () => (await import('./action.js')).runApply);
