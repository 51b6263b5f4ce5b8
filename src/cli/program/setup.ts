import { Argument, type Command, Option } from 'commander';
import { CLIENT_IDS } from '../../model/plan.js';
import { COMPLETIONS } from '../completions.js';
import { print } from '../output.js';
import { defineCommand, lazily } from './define.js';

export function addSetupCommands(program: Command): void {
  defineCommand(program, 'init', 'Import the existing settings into a baseline, apply it, and check it', [
    'hookctl init',
    'hookctl init --client claude codex --template lifecycle',
  ])
    .addOption(new Option('--client <name...>', 'the clients to manage (default: those in use)').choices(CLIENT_IDS))
    .option('--template <name>', 'start from a template: lifecycle, release or support')
    .action(lazily(async () => (await import('../commands/init.js')).init));

  defineCommand(program, 'apply', "Regenerate the clients' files from the baseline now", [
    'hookctl apply',
    'hookctl apply --check',
  ])
    .option('--dry-run', 'show what would change, and write nothing')
    .option('--check', 'write nothing, and exit 1 if anything would change')
    .action(lazily(async () => (await import('../commands/apply.js')).apply));

  defineCommand(program, 'eject', "Write the hooks back as plain entries, and remove hookctl's", [
    'hookctl eject',
  ]).action(lazily(async () => (await import('../commands/eject.js')).eject));
}

export function addCompletionCommand(program: Command): void {
  defineCommand(program, 'completion', 'Print the completion script for a shell', [
    'source <(hookctl completion bash)',
    'hookctl completion fish > ~/.config/fish/completions/hookctl.fish',
  ])
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETIONS)))
    .action((shell: keyof typeof COMPLETIONS) => print(COMPLETIONS[shell](program)));
}
