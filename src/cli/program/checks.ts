import type { Command } from 'commander';
import { defineCommand, lazily } from './define.js';

export function addCheckCommands(program: Command): void {
  defineCommand(program, 'doctor', 'Find hooks that are dead or broken, with or without a baseline', ['hookctl doctor'])
    .option('--json', 'print the findings as JSON')
    .action(lazily(async () => (await import('../commands/doctor.js')).doctor));

  defineCommand(program, 'log', 'Show the recorded runs of hooks', ['hookctl log --hook guard', 'hookctl log --follow'])
    .option('--json', 'print one JSON object a run')
    .option('--hook <id>', 'only this hook')
    .option('--session <id>', 'only this session; the start of its id will do')
    .option('-f, --follow', 'keep printing runs as they happen')
    .action(lazily(async () => (await import('../commands/log.js')).log));
}
