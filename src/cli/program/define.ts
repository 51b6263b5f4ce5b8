import type { Command } from 'commander';

/** Adds a command with what all of them have: a summary, `--user` and examples. */
export function defineCommand(parent: Command, usage: string, summary: string, examples: readonly string[]): Command {
  return parent
    .command(usage)
    .description(summary)
    .option('--user', "use the user's baseline instead of the project's")
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  ${example}`).join('\n')}`,
    );
}

/**
 * An action that loads its command only when it runs, so that each pays for its own imports alone.
 * The command gets its arguments and then its options, and returns the exit code.
 */
export function lazily<Args extends unknown[]>(load: () => Promise<(...args: Args) => number | Promise<number>>) {
  return async (...received: unknown[]): Promise<void> => {
    const command = received.at(-1) as Command;
    process.exitCode = await (await load())(...([...command.processedArgs, command.optsWithGlobals()] as Args));
  };
}
