import { Command, CommanderError } from '@commander-js/extra-typings';
import { describeFailure } from '../support/errors.js';
import { version } from '../support/package.js';
import { addCommand } from './commands/add/command.js';
import { applyCommand } from './commands/apply/command.js';
import { completionCommand } from './commands/completion/command.js';
import { diffCommand } from './commands/diff/command.js';
import { doctorCommand } from './commands/doctor/command.js';
import { ejectCommand } from './commands/eject/command.js';
import { handoffCommand } from './commands/handoff/command.js';
import { initCommand } from './commands/init/command.js';
import { listCommand } from './commands/list/command.js';
import { logCommand } from './commands/log/command.js';
import { muteCommand } from './commands/mute/command.js';
import { promoteCommand } from './commands/promote/command.js';
import { removeCommand } from './commands/remove/command.js';
import { runCommand } from './commands/run/command.js';
import { testCommand } from './commands/test/command.js';
import { undoCommand } from './commands/undo/command.js';
import { vendorCommand } from './commands/vendor/command.js';
import { watchCommand } from './commands/watch/command.js';
import { whyCommand } from './commands/why/command.js';
import { workflowCommand } from './commands/workflow/command.js';
import { USER_HELP } from './define.js';
import { hasTerminal, openUi } from './open-ui.js';
import { EXIT, say } from './output.js';

const COMMANDS_BY_JOB = {
  'Set up:': [initCommand, addCommand, removeCommand, applyCommand, vendorCommand, ejectCommand],
  'Find out what is wrong:': [doctorCommand, listCommand, logCommand, whyCommand, testCommand],
  'Keep or drop edits to the settings:': [diffCommand, promoteCommand, undoCommand, watchCommand],
  'Work with a session:': [runCommand, muteCommand, workflowCommand, handoffCommand],
  'Get help:': [completionCommand],
};

const FIRST_STEPS = `
New here? \`hookctl doctor\` checks the hooks that you have, and changes nothing.
\`hookctl init\` then copies them into a baseline: one file, from which hookctl
generates your agents' settings. On a terminal, \`hookctl\` alone opens the UI.`;

const program = new Command('hookctl')
  .description("One baseline for your coding agents' hooks and settings.")
  .version(version)
  .addHelpText('after', FIRST_STEPS)
  .option('--user', USER_HELP)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();
for (const [job, commands] of Object.entries(COMMANDS_BY_JOB)) {
  program.commandsGroup(job);
  for (const command of commands) program.addCommand(command);
}
program.helpCommand('help [command]', "Show a command's options, with examples");

/** Runs the command that these arguments name, and sets the process's exit code. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    if (args.every((arg) => arg === '--user') && hasTerminal()) {
      const { scopeFor } = await import('./scope.js');
      process.exitCode = await openUi(await scopeFor({ user: args.length > 0 }));
    } else await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.couldNotRun;
    if (!(error instanceof CommanderError)) say(`hookctl: ${describeFailure(error)}`);
  }
}
