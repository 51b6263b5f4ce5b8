// Calls a project's entries on Windows, as Claude Code does with and without Git Bash.
import { SETTINGS } from '../support/sandbox.js';
import { GIT_BASH } from './support.js';

export const SHELLS = ['PowerShell', 'Git Bash'];

/** Runs one entry's command. `reply` is the JSON that it printed, or {}. */
export function fire(box, shell, event, fields = {}, { command = box.entry(event), env } = {}) {
  const input = JSON.stringify({ ...box.payload(event), cwd: box.windows(), transcript_path: '', ...fields });
  const inBash = { CLAUDE_PROJECT_DIR: box.windows().replaceAll('\\', '/'), CLAUDE_CODE_GIT_BASH_PATH: GIT_BASH };
  const text = `${command.replaceAll('${CLAUDE_PROJECT_DIR}', '${env:CLAUDE_PROJECT_DIR}')}\nexit $LASTEXITCODE`;
  const result =
    shell === 'Git Bash'
      ? box.exec(GIT_BASH, ['-c', `PATH=/usr/bin:$PATH; ${command}`], { input, env: { ...inBash, ...env } })
      : box.exec('pwsh', ['-NoProfile', '-Command', text], {
          input,
          env: { CLAUDE_PROJECT_DIR: box.windows(), ...env },
        });
  return { ...result, reply: result.stdout.startsWith('{') ? JSON.parse(result.stdout) : {} };
}

/** Runs each of an event's entries, and returns all that they printed. */
export function occur(box, shell, event, fields, options) {
  const commands = box.json(SETTINGS).hooks[event].flatMap(({ hooks }) => hooks.map(({ command }) => command));
  return commands
    .map((command) => fire(box, shell, event, fields, { ...options, command }))
    .map(({ stdout, stderr }) => stdout + stderr)
    .join('');
}
