import { CLIENTS } from '../../clients/index.js';
import { basename } from '../../support/path.js';
import { type ScriptPath, scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { about, type FoundHook, protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** An editor fills these in in its own tasks and settings, and in no hook. */
const OF_EDITORS =
  /\$\{(workspace(Folder|Root)\w*|userHome|relativeFile\w*|file(Basename|Dirname|Extname)?)\}/;
const FROM_INPUT = 'Read the path from the JSON on stdin.';

/** `~` and cmd's `%NAME%` as a variable of sh. */
function inShell(token: string): string {
  const name = /\w+/.exec(token)?.[0];
  return !name || /^USERPROFILE$/i.test(name) ? '$HOME' : `$${name}`;
}

function inPath({ hook, command, written }: ScriptPath, token: string): RuleFinding {
  const where = command.argv ? 'in an argument list, where no shell expands it' : 'where the shell does not expand it';
  const name = basename(written.replace(/["']/g, '').replaceAll('\\', '/'));
  return {
    severity: 'error',
    message: `${hook.name} has ${token} ${where}, so ${name} is never found.`,
    fix: command.argv
      ? `Only \${CLAUDE_PROJECT_DIR}, with its braces, is replaced there.`
      : `Write "${inShell(token)}", in double quotes${token.startsWith('%') ? ', and forward slashes' : ''}.`,
    cause: { key: token },
    ...about(hook, 'command'),
  };
}

function editorVariable(hook: FoundHook): RuleFinding[] {
  const { command } = hook;
  if (!command || command.argv || command.inPowerShell) return [];
  const read = command.traces.flatMap(({ inherited }) => inherited.map(({ name }) => name));
  const [text, name = ''] = OF_EDITORS.exec(command.code) ?? [];
  if (!text || !read.includes(name) || command.variables.get(name) || name in Object(hook.fields.env)) return [];
  const inProject = `Write ${protocolOf(hook).projectInShell}.`;
  const fix = name.startsWith('workspace') ? inProject : name === 'userHome' ? 'Write "$HOME".' : FROM_INPUT;
  return [
    {
      severity: 'error',
      message: `${hook.name} has ${text}, which is an editor's variable. ${CLIENTS[hook.client].title} does not fill it in, so the shell makes it empty.`,
      fix,
      ...about(hook, 'command'),
    },
  ];
}

export const pathUnexpanded = defineRule({
  id: 'path-unexpanded',
  description: 'A variable or ~ stands where nothing expands it',
  check: (context) => [
    ...scriptPaths(context).flatMap((script) => {
      const { fault } = script;
      return fault?.kind !== 'unexpanded' || (context.ci && worksOnWindows(script)) ? [] : inPath(script, fault.token);
    }),
    ...(context.atSessionStart ? [] : context.hooks).flatMap(editorVariable),
  ],
});
