import { Argument } from '@commander-js/extra-typings';
import { defineCommand } from '../../define.js';
import { print } from '../../output.js';
import { COMPLETIONS } from './scripts.js';

export const completionCommand = defineCommand('completion', 'Print the completion script for a shell', [
  'eval "$(hookctl completion bash)"',
  'hookctl completion fish > ~/.config/fish/completions/hookctl.fish',
])
  .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish'] as const))
  .action((shell, _options, command) => print(COMPLETIONS[shell](command.parent ?? command)));
