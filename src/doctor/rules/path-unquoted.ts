import { DIAGNOSTICS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { groupBy } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { isInOnesHome, type ScriptPath, scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { unquotedIn } from '../analysis/unquoted.js';
import { adviceFor, commandRepair, withYamlHint } from '../command-edits.js';
import { about, type FoundHook, isDispatched, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** A path that the quoting keeps from being found. */
function brokenWord({ hook, fault, written, value }: ScriptPath): RuleFinding[] {
  const error = (problem: string, fix: string): RuleFinding[] => [
    { severity: 'error', message: `${hook.name} ${problem}.`, fix, cause: { key: fix }, ...about(hook, 'command') },
  ];
  switch (fault?.kind) {
    case 'backslashes':
      return error(
        `runs ${hook.command?.argv ? value : written}, in which backslashes do not separate folders, so the script is never found`,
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
        withYamlHint(hook, 'Put the path in double quotes.'),
      );
    default:
      return [];
  }
}

function onlyOnWindows(script: ScriptPath): RuleFinding[] {
  const { hook, written, launch } = script;
  // A path in someone's home is reported separately, and an optional script is skipped on other machines.
  if (isInOnesHome(script) || launch.optional) return [];
  const message = `${hook.name} runs ${written}, a path that is found only on Windows.`;
  return [
    {
      severity: 'warning',
      message,
      fix: withYamlHint(hook, `Start it with ${protocolOf(hook).projectInShell}, and write forward slashes.`),
      cause: { key: 'Windows' },
      isConditional: true,
      ...about(hook, 'command'),
    },
  ];
}

/** The client puts its own quotes around a project's path that has a space, and inside others they do not work. */
function quotedTwice({ hook, launch, command }: ScriptPath): RuleFinding[] {
  const filled = DIAGNOSTICS[hook.client].filledPlaceholders?.(false);
  if (!filled || isDispatched(hook) || !/\s/.test(command.variables.repository)) return [];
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

/** A client that substitutes its variables itself also quotes them. */
const isQuotedByClient = ({ usesDialect, client }: FoundHook) => usesDialect && RUNTIMES[client].dialect?.expand;

const GRAVEST_FIRST = [
  { path: 'here', severity: 'error', cost: 'cannot start, because that path has a space' },
  { path: 'project', severity: 'warning', cost: 'fails wherever that path has a space' },
  // Most plugins are written so, and the folder that they are installed in seldom has a space.
  { path: 'plugin', severity: 'info', cost: 'fails wherever the plugin is installed under a path with a space' },
] as const;

/** One finding for all the words of a command, so that one repair fixes them all. */
function unquotedVariables(hook: FoundHook, scripts: readonly ScriptPath[], ci = false): RuleFinding[] {
  if (isQuotedByClient(hook)) return ci ? [] : scripts.filter(({ fault }) => !fault).flatMap(quotedTwice);
  const words = unquotedIn(hook, scripts, ci);
  for (const { path, severity, cost } of GRAVEST_FIRST) {
    const { shown } = words.find((word) => word.path === path) ?? {};
    if (!shown) continue;
    return [
      {
        severity,
        message: `${hook.name} has ${shown} without quotes, so it ${cost}.`,
        fix: adviceFor(hook, words, `Put double quotes around ${shown}.`),
        cause: { key: shown, fix: withYamlHint(hook, `Put double quotes around each ${shown}.`) },
        isConditional: path !== 'here',
        ...about(hook, 'command'),
        repair: commandRepair(hook, words),
      },
    ];
  }
  return [];
}

export const pathUnquoted = defineRule({
  id: 'path-unquoted',
  // A path breaks on a space or a backslash. An unquoted `${CLAUDE_PLUGIN_ROOT}` is only a note, in the plugin's own
  // repository, unless that path has a space on this machine.
  description: 'A path breaks on a space or a backslash',
  check(context) {
    const { ci, hooks, atSessionStart } = context;
    const scripts = scriptPaths(context);
    const byHook = groupBy(scripts, ({ hook }) => hook);
    return [
      ...scripts.flatMap((script) => (ci && worksOnWindows(script) ? onlyOnWindows(script) : brokenWord(script))),
      // A session start reports only the scripts that are not found.
      ...(atSessionStart ? [] : hooks).flatMap((hook) => unquotedVariables(hook, byHook.get(hook) ?? [], ci)),
    ];
  },
});
