import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const watchCommand = defineCommand(
  'watch',
  'Apply baseline edits, and restore pins and entries, as files change',
  ['hookctl watch'],
);

export type WatchOptions = OptionsOf<typeof watchCommand>;

loadOnUse(watchCommand, async () => (await import('./action.js')).runWatch);
