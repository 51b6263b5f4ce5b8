import { Option } from '@commander-js/extra-typings';
import { CLIENT_IDS } from '../../../model/clients.js';
import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const initCommand = defineCommand(
  'init',
  'Import the existing settings into a baseline, apply it, and check it',
  ['hookctl init', 'hookctl init --client claude codex --template lifecycle'],
)
  .addOption(new Option('--client <name...>', 'the clients to manage (default: those in use)').choices(CLIENT_IDS))
  .option('--template <name>', 'start from a template: lifecycle, release or support');

export type InitOptions = OptionsOf<typeof initCommand>;

loadOnUse(initCommand, async () => (await import('./action.js')).runInit);
