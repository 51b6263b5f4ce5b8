import { Option } from '@commander-js/extra-typings';
import { CLIENT_IDS } from '../../../model/clients.js';
import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse, repeated } from '../../define.js';

export const testCommand = defineCommand(
  'test',
  "Run a hook, or an event's chain, on a sample payload and explain the result",
  [
    'hookctl test Stop',
    "hookctl test guard --set tool_input.command='git push --force'",
    'hookctl test PreToolUse --match Edit',
  ],
)
  .argument('<id|event>')
  .option('--set <field=value>', 'change one field of the payload; may be repeated', repeated)
  .option('--payload <file>', 'JSON to lay over the sample; - reads stdin')
  .option('--match <name>', 'the tool, or other value, that matchers are tried on')
  .option('--on <event>', 'only this event of the hook')
  .addOption(new Option('--client <name>', 'the client to play').choices(CLIENT_IDS))
  .option('--session <id>', "use this session's id, and a copy of its state")
  .option('--json', 'print the result as JSON');

export type TestOptions = OptionsOf<typeof testCommand>;

loadOnUse(testCommand, async () => (await import('./action.js')).runTest);
