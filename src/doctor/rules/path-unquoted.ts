import { DIAGNOSTICS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { unquotedParts } from '../../shell/values.js';
import { displayPath } from '../../support/paths.js';
import { isInOnesHome, rewritePath, type ScriptPath, scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { about, protocolOf, stepOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** A path that the quoting keeps from being found. */
function brokenWord({ hook, fault, written, value }: ScriptPath): RuleFinding[] {
  const error = (problem: string, fix: string): RuleFinding[] => [
    { severity: 'error', message: `${hook.name} ${problem}.`, fix, ...about(hook, 'command') },
  ];
  switch (fault?.kind) {
    case 'backslashes':
      return error(
        `runs ${written}, in which backslashes do not separate folders, so the script is never found`,
        'Write the path with forward slashes.',
      );
    case 'unsplit':
      return error(
        `has the whole of "${value}" taken as the name of a program, so it cannot start`,
        'Give each argument as an item of its own.',
      );
    case 'split':
      return error(
        `runs ${displayPath(fault.path)} without quotes, so the shell splits it at the space and finds no script`,
        'Put the path in double quotes.',
      );
    default:
      return [];
  }
}

function onlyOnWindows(script: ScriptPath): RuleFinding[] {
  const { hook, written, launch } = script;
  // The first is a finding of its own, and the second is skipped elsewhere.
  if (isInOnesHome(script) || launch.optional) return [];
  const message = `${hook.name} runs ${written}, a path that is found only on Windows.`;
  return [
    {
      severity: 'warning',
      message,
      fix: `Start it with ${protocolOf(hook).projectInShell}, and write forward slashes.`,
      ...about(hook, 'command'),
    },
  ];
}

/** The client puts its own quotes around a project's path that has a space, and inside others they do not work. */
function quotedTwice({ hook, launch, command }: ScriptPath): RuleFinding[] {
  const filled = DIAGNOSTICS[hook.client].filledPlaceholders?.(false);
  if (!filled || stepOf(hook) || !/\s/.test(command.variables.repository)) return [];
  const quoted = launch.call.words[launch.index]?.parts?.filter(({ type }) => type.endsWith('Quoted')) ?? [];
  const [variable] = quoted.flatMap(({ text }) => text.match(filled) ?? []);
  if (!variable) return [];
  return [
    {
      severity: 'error',
      message: `${hook.name} has ${variable} in quotes, to which the client adds its own because that path has a space, so it cannot start.`,
      fix: `Write ${protocolOf(hook).projectInShell}, with the braces.`,
      ...about(hook, 'command'),
    },
  ];
}

function unquotedVariable(script: ScriptPath, ci = false): RuleFinding[] {
  const { hook, launch, value, written, command } = script;
  const word = launch.call.words[launch.index];
  if (!word || !value.includes('/')) return [];
  // A client that puts its variables in itself also quotes them.
  if (hook.usesDialect && RUNTIMES[hook.client].dialect?.expand) return ci ? [] : quotedTwice(script);
  const parts = unquotedParts(word);
  const nameOf = (text: string) => /^\$\{?(\w+)/.exec(text)?.[1] ?? '';
  const hasSpace = (text: string) => !ci && /\s/.test(command.variables.get(nameOf(text)) ?? '');
  const breaksHere = parts.some(({ text }) => hasSpace(text));
  const part = parts.find(
    ({ text }) => hasSpace(text) || /PROJECT_DIR\b|--show-toplevel|^\$(\(pwd\)|\{?PWD\b)/.test(text),
  );
  if (!part) return [];
  const shown = nameOf(part.text) ? `$${nameOf(part.text)}` : part.text;
  const quoted = (word.parts ?? []).map((part) => (parts.includes(part) ? `"${part.text}"` : part.text)).join('');
  const cost = breaksHere ? 'cannot start, because that path has a space' : 'fails wherever that path has a space';
  return [
    {
      severity: breaksHere ? 'error' : 'warning',
      message: `${hook.name} has ${shown} without quotes, so it ${cost}.`,
      fix: `Write ${quoted}`,
      ...about(hook, 'command'),
      repair: quoted === written ? undefined : rewritePath(script, quoted),
    },
  ];
}

export const pathUnquoted = defineRule({
  id: 'path-unquoted',
  description: 'A path breaks on a space or a backslash',
  check: (context) =>
    scriptPaths(context).flatMap((script) => {
      if (context.ci && worksOnWindows(script)) return onlyOnWindows(script);
      if (script.fault) return brokenWord(script);
      // A session start reports only the scripts that are not found.
      return context.atSessionStart ? [] : unquotedVariable(script, context.ci);
    }),
});
