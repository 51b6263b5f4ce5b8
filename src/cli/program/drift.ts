import type { Command } from 'commander';
import { defineCommand, lazily } from './define.js';

export function addDriftCommands(program: Command): void {
  defineCommand(program, 'diff', 'See how the live files differ from the baseline, and keep or drop each change', [
    'hookctl diff',
    'hookctl diff --json',
  ])
    .option('--plain', 'print text, as when piped, instead of opening the terminal UI')
    .option('--json', 'print the changes as JSON')
    .action(lazily(async () => (await import('../commands/diff.js')).diff));

  defineCommand(program, 'promote [key...]', 'Move live values or hooks, or ones that were reset, into the baseline', [
    'hookctl promote model permissions.allow',
    'hookctl promote hooks.Stop.notify --before usage',
    'hookctl promote --all',
  ])
    .option('--all', 'every live edit, except values that look like secrets')
    .option('--file <path>', 'only from this live file')
    .option('--from <backup>', 'take the values that this backup holds, instead of the live ones')
    .option('--before <hook>', 'place a promoted hook before this one in its chain')
    .option('--dry-run', 'show what would be written, and write nothing')
    .action(lazily(async () => (await import('../commands/promote.js')).promote));

  defineCommand(program, 'undo [id]', 'Put back what a write replaced: the latest, without an id', [
    'hookctl undo',
    'hookctl undo --list',
    'hookctl undo 7',
  ])
    .option('--list', 'list the backups, newest first')
    .action(lazily(async () => (await import('../commands/undo.js')).undo));

  defineCommand(program, 'watch', 'Apply baseline edits, and hold pins and registrations, as files change', [
    'hookctl watch',
  ]).action(lazily(async () => (await import('../commands/watch.js')).watch));

  defineCommand(program, 'mute <id>', 'Silence a hook for the current session', [
    'hookctl mute notify',
    'hookctl mute notify --off',
  ])
    .option('--off', 'turn the hook on again')
    .option('--session <id>', 'the session, when several are live; the start of its id will do')
    .action(lazily(async () => (await import('../commands/mute.js')).mute));
}
