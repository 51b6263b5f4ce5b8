import { CLIENTS } from '../../clients/index.js';
import { isObject } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { type ScriptPath, scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { about, type LoadedClientFile } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** A variable that stands for a folder or a search path. A value with any other may be code for a shell. */
const STARTS_PATH = /(?<=^|:)\$(\{?\w+\}?(?=\/)|\{?(PATH|\w+_DIR|workspaceFolder)\}?(?=:|$))/;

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

/** A client passes on the values of its settings' `env` as they are written. */
function inEnv({ value, path: file, client, line, plugin }: LoadedClientFile): RuleFinding[] {
  const env = !plugin && isObject(value?.env) ? value.env : {};
  return Object.entries(env).flatMap(([name, text]) => {
    const [token] = STARTS_PATH.exec(String(text)) ?? [];
    if (!token) return [];
    return {
      severity: 'warning',
      message: `"env.${name}" has ${token}, which ${CLIENTS[client].title} does not expand there, so hooks and commands get that very text.`,
      fix: 'Write the whole value, or work it out in the script.',
      cause: { key: 'env', label: `"env.${name}"` },
      file,
      line: line(['env', name]),
    };
  });
}

export const pathUnexpanded = defineRule({
  id: 'path-unexpanded',
  // `$NAME` or `~` stands in single quotes, an argument list or the settings' `env`, where nothing expands it.
  description: 'A variable or ~ stands where nothing expands it',
  check: (context) => [
    ...scriptPaths(context).flatMap((script) => {
      const { fault } = script;
      return fault?.kind !== 'unexpanded' || (context.ci && worksOnWindows(script)) ? [] : inPath(script, fault.token);
    }),
    ...(context.atSessionStart ? [] : context.files.flatMap(inEnv)),
  ],
});
