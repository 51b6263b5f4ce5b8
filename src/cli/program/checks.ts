import { type Command, Option } from 'commander';
import { CLIENT_IDS } from '../../model/plan.js';
import { defineCommand, lazily } from './define.js';

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
/** `--on A --on B` and `--on A,B` mean the same. */
const listed = (value: string, earlier: string[] = []) => [...earlier, ...value.split(',')];

export function addCheckCommands(program: Command): void {
  defineCommand(program, 'doctor', 'Find hooks that are dead or broken, with or without a baseline', [
    'hookctl doctor',
    'hookctl doctor --fix',
    'hookctl doctor --sarif > hooks.sarif',
  ])
    .option('--json', 'print the findings as JSON')
    .addOption(new Option('--sarif', 'print the findings as SARIF 2.1.0').conflicts('json'))
    .option('--strict', 'exit 1 on warnings too')
    .option('--fix', 'make the safe repairs, after a backup')
    .action(lazily(async () => (await import('../precompiled.js')).precompiled('doctor')));

  defineCommand(program, 'list', "Show each event's hooks in order, with their runs and evidence", ['hookctl list'])
    .option('--json', 'print the hooks as JSON')
    .option('--session <id>', "count the runs of this session's latest turn")
    .action(lazily(async () => (await import('../commands/list.js')).list));

  defineCommand(program, 'log', 'Show the recorded runs of hooks', ['hookctl log --hook guard', 'hookctl log --follow'])
    .option('--json', 'print one JSON object a run')
    .option('--hook <id>', 'only this hook')
    .option('--session <id>', 'only this session; the start of its id will do')
    .option('-f, --follow', 'keep printing runs as they happen')
    .action(lazily(async () => (await import('../commands/log.js')).log));

  defineCommand(
    program,
    'test <id|event>',
    "Run a hook, or an event's chain, on a sample payload and explain the result",
    [
      'hookctl test Stop',
      "hookctl test guard --set tool_input.command='git push --force'",
      'hookctl test PreToolUse --match Edit',
    ],
  )
    .option('--set <field=value>', 'change one field of the payload; may be repeated', repeated)
    .option('--payload <file>', 'JSON to lay over the sample; - reads stdin')
    .option('--match <name>', 'the tool, or other value, that matchers are tried on')
    .option('--on <event>', 'only this event of the hook')
    .addOption(new Option('--client <name>', 'the client to play').choices(CLIENT_IDS))
    .option('--session <id>', "use this session's id, and a copy of its state")
    .option('--json', 'print the result as JSON')
    .action(lazily(async () => (await import('../commands/test.js')).test));

  defineCommand(program, 'add <path|id>', 'Register a script as a hook, or make a new one', [
    'hookctl add .claude/hooks/usage.sh --on Stop --after notify --expect-file logs/usage.jsonl',
    'hookctl add guard --on PreToolUse --match Bash --lang python',
  ])
    .requiredOption('--on <event>', 'the event; may be repeated', listed)
    .option('--match <matcher>', 'tool names separated by |, or a regex')
    .option('--id <id>', "the hook's id (default: the script's name)")
    .addOption(
      new Option('--lang <name>', 'the language of a new script (default: sh)').choices(['sh', 'node', 'python']),
    )
    .option('--before <id>', 'run before this hook; may be repeated', listed)
    .option('--after <id>', 'run after this hook; may be repeated', listed)
    .option('--cleanup', 'run after every other hook of the event')
    .option('--timeout <time>', 'seconds, or 500ms, 30s, 2m')
    .addOption(new Option('--on-failure <what>', 'what a crash or timeout means').choices(['warn', 'block']))
    .option('--expect-file <path>', 'each run changes this file')
    .option('--expect-output [regex]', 'each run prints something, or something that matches')
    .option('--expect-sqlite <path>', 'rows of this database grow as the hook runs')
    .option('--table <name>', 'the table, with --expect-sqlite')
    .option('--column <name>', 'count only the rows in which this column is filled')
    .action(lazily(async () => (await import('../commands/add.js')).add));
}
