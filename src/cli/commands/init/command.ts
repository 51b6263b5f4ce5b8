import { Option } from '@commander-js/extra-typings';
import { CLIENT_IDS } from '../../../model/clients.js';
import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const initCommand = defineCommand(
  'init',
  'Import the existing settings into a baseline, apply it, and check it',
  [
    'hookctl init --dry-run',
    'hookctl init --ordered',
    'hookctl init --user --all',
    'hookctl init --client claude codex --template lifecycle',
    'hookctl init --client gemini --dry-run',
    'hookctl init --extends @acme/baseline',
    'CLAUDE_CONFIG_DIR=~/.claude-work hookctl init --user',
  ],
)
  .addOption(
    new Option(
      '--client <name...>',
      'the clients to manage, or to add to a baseline (default: those with something to import)',
    ).choices(CLIENT_IDS),
  )
  .option('--template <name>', 'start from a template, or add it to a baseline: lifecycle, release or support')
  .option(
    '--extends <layer...>',
    'start from these layers, or add them to a baseline: hookctl:PRESET, a file or an npm package',
  )
  .option('--all', 'with --user, take your other settings too, and not only hooks and deny and ask rules')
  .option('--ordered', "run each event's hooks one after another, except on tool events")
  .option('--dry-run', 'show the baseline and the changes, and write nothing');

export type InitOptions = OptionsOf<typeof initCommand>;

loadOnUse(initCommand, async () => (await import('./action.js')).runInit);
