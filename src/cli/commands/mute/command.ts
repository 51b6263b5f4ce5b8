import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const muteCommand = defineCommand('mute', 'Silence a hook that hookctl runs, for the current session', [
  'hookctl mute notify',
  'hookctl mute notify --off',
])
  .argument('<id>')
  .option('--off', 'turn the hook on again')
  .option('--session <id>', 'the session, when several are live; the start of its id will do');

export type MuteOptions = OptionsOf<typeof muteCommand>;

loadOnUse(muteCommand, async () => (await import('./action.js')).runMute);
