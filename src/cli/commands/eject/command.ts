import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const ejectCommand = defineCommand('eject', "Write the hooks back as plain entries, and remove hookctl's", [
  'hookctl eject',
]);

export type EjectOptions = OptionsOf<typeof ejectCommand>;

loadOnUse(ejectCommand, async () => (await import('./action.js')).runEject);
