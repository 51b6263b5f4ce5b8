import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const undoCommand = defineCommand('undo', 'Put back what a write replaced: the latest, without an id', [
  'hookctl undo',
  'hookctl undo --list',
  'hookctl undo 7',
])
  .argument('[id]')
  .option('--list', 'list the backups, newest first');

export type UndoOptions = OptionsOf<typeof undoCommand>;

loadOnUse(undoCommand, async () => (await import('./action.js')).runUndo);
