import { Option } from '@commander-js/extra-typings';
import type { OptionsOf } from '../../define.js';
import { defineCommand, listed, loadOnUse } from '../../define.js';

export const addCommand = defineCommand('add', 'Register a script as a hook, or make a new one', [
  'hookctl add .claude/hooks/usage.sh --on Stop --after notify --expect-file logs/usage.jsonl',
  'hookctl add guard --on PreToolUse --match Bash --lang python',
])
  .argument('<path|id>')
  .requiredOption('--on <event>', 'the event; may be repeated', listed)
  .option('--match <matcher>', 'tool names separated by |, or a regex')
  .option('--id <id>', "the hook's id (default: the script's name)")
  .addOption(
    new Option('--lang <name>', 'the language of a new script (default: sh, or node on Windows)').choices([
      'sh',
      'node',
      'python',
    ] as const),
  )
  .option('--before <id>', 'run before this hook; may be repeated', listed)
  .option('--after <id>', 'run after this hook; may be repeated', listed)
  .option('--cleanup', 'run after every other hook of the event')
  .option('--timeout <time>', 'seconds, or 500ms, 30s, 2m')
  .addOption(new Option('--on-failure <what>', 'what a crash or timeout means').choices(['warn', 'block'] as const))
  .option('--expect-file <path>', 'each run changes this file')
  .option('--expect-output [regex]', 'each run prints something, or something that matches')
  .option('--expect-sqlite <path>', 'rows of this database grow as the hook runs')
  .option('--table <name>', 'the table, with --expect-sqlite')
  .option('--column <name>', 'count only the rows in which this column is filled');

export type AddOptions = OptionsOf<typeof addCommand>;

loadOnUse(addCommand, async () => (await import('./action.js')).runAdd);
