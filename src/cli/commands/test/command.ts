import { Option } from '@commander-js/extra-typings';
import { CLIENT_IDS } from '../../../model/clients.js';
import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse, repeated } from '../../define.js';

const SAMPLE_OPTIONS = ['set', 'payload', 'match', 'on', 'all', 'last'];

export const testCommand = defineCommand(
  'test',
  'Try hooks on a sample or a real call, on saved cases or on past sessions',
  [
    'hookctl test Stop',
    "hookctl test guard --set tool_input.command='git push --force'",
    'hookctl test guard --last',
    'hookctl test PreToolUse --match Edit',
    'hookctl test --cases',
    'hookctl test --replay',
  ],
)
  .argument('[id|event]')
  .addOption(
    new Option('--cases [files...]', 'run these case files, or all in .hookctl/tests').conflicts([
      ...SAMPLE_OPTIONS,
      'session',
    ]),
  )
  .addOption(
    new Option(
      '--replay',
      'show what the gates and workflows, or the hook named, would have blocked in past sessions',
    ).conflicts([...SAMPLE_OPTIONS, 'cases']),
  )
  .option('--last', 'use the latest real call that the hook matched, instead of a sample')
  .option('--all', "run both baselines, and name the event's hooks from other sources")
  .option('--set <field=value>', 'change one field of the payload; may be repeated', repeated)
  .option('--payload <file>', 'JSON to lay over the sample; - reads stdin')
  .option('--match <name>', 'the tool, or other value, that matchers are tried on')
  .option('--on <event>', 'only this event of the hook')
  .addOption(new Option('--client <name>', 'the client to simulate').choices(CLIENT_IDS))
  .option(
    '--session <id>',
    "use this session's id, and a copy of its state; with --last or --replay, only this session",
  )
  .option('--json', 'print the result as JSON');

export type TestOptions = OptionsOf<typeof testCommand>;

loadOnUse(testCommand, async () => (await import('./action.js')).runTest);
