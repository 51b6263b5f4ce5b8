import type { CommandUnknownOpts as Command, Option } from '@commander-js/extra-typings';
import { shellQuote } from '../../../support/text.js';

// The scripts are made from the program's own definitions, so they cannot fall behind it.

const flagsOf = (option: Option) => [option.short, option.long].flatMap((flag) => flag ?? []);
const takesValue = (option: Option) => option.required || option.optional;
const optionsOf = (command: Command) => command.createHelp().visibleOptions(command);

/** The subcommands of a command, or the choices of its first argument. */
function wordsOf(command: Command): string[] {
  return [...command.commands.map((sub) => sub.name()), ...(command.registeredArguments[0]?.argChoices ?? [])];
}

/** A command's options, and those of its subcommands. */
function allOptions(command: Command): Option[] {
  const options = [command, ...command.commands].flatMap(optionsOf);
  return options.filter(({ long }, index) => options.findIndex((other) => other.long === long) === index);
}

function bash(program: Command): string {
  const branches = program.commands.flatMap((command) => [
    ...allOptions(command)
      .filter(takesValue)
      .map(
        (option) =>
          `    '${command.name()} ${option.long}') words=${shellQuote(option.argChoices?.join(' ') ?? '')} ;;`,
      ),
    `    '${command.name()} '*) words=${shellQuote([...wordsOf(command), ...allOptions(command).flatMap(flagsOf)].join(' '))} ;;`,
  ]);
  const top = shellQuote([...wordsOf(program), ...optionsOf(program).flatMap(flagsOf)].join(' '));
  return `_hookctl() {
  local words
  case "\${COMP_WORDS[1]} \${COMP_WORDS[COMP_CWORD - 1]}" in
    *' hookctl' | */hookctl) words=${top} ;;
${branches.join('\n')}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _hookctl hookctl`;
}

function zsh(program: Command): string {
  const escaped = (text: string) => text.replace(/[[\]:\\]/g, '\\$&');
  const spec = (option: Option) => {
    const value = takesValue(option)
      ? `:value:${option.argChoices ? `(${option.argChoices.join(' ')})` : '_files'}`
      : '';
    return flagsOf(option).map((flag) => shellQuote(`${flag}[${escaped(option.description)}]${value}`));
  };
  const branches = program.commands.map((command) => {
    const rest = wordsOf(command).length > 0 ? `(${wordsOf(command).join(' ')})` : '_files';
    return `    ${command.name()}) _arguments ${allOptions(command).flatMap(spec).join(' ')} ${shellQuote(`*:argument:${rest}`)} ;;`;
  });
  return `#compdef hookctl
_hookctl() {
  local -a names=(${program.commands.map((command) => shellQuote(`${command.name()}:${command.description()}`)).join(' ')})
  if ((CURRENT == 2)); then
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${branches.join('\n')}
  esac
}
compdef _hookctl hookctl`;
}

function fish(program: Command): string {
  const quoted = (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`;
  return program.commands
    .flatMap((command) => {
      const within = `complete -c hookctl -n '__fish_seen_subcommand_from ${command.name()}'`;
      const value = (option: Option) =>
        option.argChoices ? ` -x -a ${quoted(option.argChoices.join(' '))}` : takesValue(option) ? ' -r' : '';
      return [
        `complete -c hookctl -f -n __fish_use_subcommand -a ${command.name()} -d ${quoted(command.description())}`,
        ...(wordsOf(command).length > 0 ? [`${within} -f -a ${quoted(wordsOf(command).join(' '))}`] : []),
        ...allOptions(command).map(
          (option) => `${within} -l ${option.long?.slice(2)}${value(option)} -d ${quoted(option.description)}`,
        ),
      ];
    })
    .join('\n');
}

export const COMPLETIONS = { bash, zsh, fish };
