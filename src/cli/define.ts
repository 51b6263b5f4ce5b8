import { Command, type OptionValues } from '@commander-js/extra-typings';

export const USER_HELP = "use the user's baseline instead of the project's";

/** A command with what all of them have: a summary, `--user` and examples. */
export function defineCommand(name: string, summary: string, examples: readonly string[]) {
  const heading = examples.length > 1 ? 'Examples' : 'Example';
  return new Command(name)
    .description(summary)
    .option('--user', USER_HELP)
    .addHelpText('after', `\n${heading}:\n${examples.map((example) => `  ${example}`).join('\n')}`)
    .showHelpAfterError('Add --help to see the options.')
    .enablePositionalOptions()
    .exitOverride();
}

/** The options of a command, as its definition declares them. */
export type OptionsOf<Definition extends { opts(): unknown }> = ReturnType<Definition['opts']>;

/** Gets a command's arguments and then its options, and returns the exit code. */
type CommandHandler<Args extends unknown[], Options> = (...args: [...Args, Options]) => number | Promise<number>;

/** Gives a command its action, which is loaded only when it runs, so that each pays for its own imports alone. */
export function loadOnUse<Args extends unknown[], Options extends OptionValues>(
  command: Command<Args, Options>,
  load: () => Promise<NoInfer<CommandHandler<Args, Options>>>,
): void {
  command.action(async () => {
    const action = await load();
    process.exitCode = await action(...command.processedArgs, command.optsWithGlobals() as Options);
  });
}

/** For an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** The same, where `--on A --on B` and `--on A,B` mean the same. */
export const listed = (value: string, earlier: string[] = []) => [...earlier, ...value.split(',')];
