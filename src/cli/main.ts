import { Command, CommanderError } from 'commander';
import { describeError, errorCode, isExpected } from '../support/errors.js';
import { version } from '../support/package.js';
import { EXIT, say } from './output.js';
import { addCheckCommands } from './program/checks.js';
import { addDriftCommands } from './program/drift.js';
import { addSessionCommands } from './program/sessions.js';
import { addCompletionCommand, addSetupCommands } from './program/setup.js';

const program = new Command('hookctl')
  .description("One baseline for your coding agents' hooks and settings.")
  .version(version)
  .option('--user', "use the user's baseline instead of the project's")
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();

for (const add of [addSetupCommands, addCheckCommands, addDriftCommands, addSessionCommands, addCompletionCommand])
  add(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? EXIT.fine : EXIT.couldNotRun));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.couldNotRun;
  if (isExpected(error)) say(`hookctl: ${describeError(error)}`);
  else if (!(error instanceof CommanderError))
    say(`hookctl: this is a bug in hookctl. Please report it.\n${(error as Error).stack}`);
}
