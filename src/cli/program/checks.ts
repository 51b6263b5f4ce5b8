import { type Command, Option } from 'commander';
import { defineCommand, lazily } from './define.js';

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
    .action(lazily(async () => (await import('../commands/doctor.js')).doctor));

  defineCommand(program, 'log', 'Show the recorded runs of hooks', ['hookctl log --hook guard', 'hookctl log --follow'])
    .option('--json', 'print one JSON object a run')
    .option('--hook <id>', 'only this hook')
    .option('--session <id>', 'only this session; the start of its id will do')
    .option('-f, --follow', 'keep printing runs as they happen')
    .action(lazily(async () => (await import('../commands/log.js')).log));
}
