import { CLIENT_IDS } from '../../model/clients.js';
import { ignoredInBaseline, ignoredInFiles } from '../analysis/ignored-settings.js';
import { defineRule } from '../rule.js';

export const settingIgnored = defineRule({
  id: 'setting-ignored',
  // A settings file, or a baseline's `settings` or `pins`, has a key that [the client does not take from that
  // file](clients.md#keys-that-a-file-cannot-set).
  description: 'A client does not take a setting from the file that it is in',
  check: (context) => [
    ...context.plans.flatMap(ignoredInBaseline),
    ...CLIENT_IDS.flatMap((client) => ignoredInFiles(context, client)),
  ],
});
