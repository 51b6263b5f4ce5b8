import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const removeCommand = defineCommand('remove', 'Take a hook out of the baseline, and leave its script', [
  'hookctl remove notify',
]).argument('<id>');

export type RemoveOptions = OptionsOf<typeof removeCommand>;

loadOnUse(removeCommand, async () => (await import('./action.js')).runRemove);
