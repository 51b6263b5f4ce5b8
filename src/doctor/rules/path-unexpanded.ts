import { basename } from '../../support/path.js';
import { scriptPaths, worksOnWindows } from '../analysis/script-paths.js';
import { about } from '../hooks.js';
import { defineRule } from '../rule.js';

export const pathUnexpanded = defineRule({
  id: 'path-unexpanded',
  description: 'A variable or ~ stands where nothing expands it',
  check: (context) =>
    scriptPaths(context).flatMap((script) => {
      const { hook, command, value, fault } = script;
      if (fault?.kind !== 'unexpanded' || (context.ci && worksOnWindows(script))) return [];
      const where = command.argv
        ? 'in an argument list, where no shell expands it'
        : 'where the shell does not expand it';
      return {
        severity: 'error',
        message: `${hook.name} has ${fault.token} ${where}, so ${basename(value)} is never found.`,
        fix: command.argv
          ? `Only \${CLAUDE_PROJECT_DIR}, with its braces, is replaced there.`
          : 'Write $NAME, in double quotes or none, and $HOME for ~.',
        ...about(hook, 'command'),
      };
    }),
});
