// The Windows builds of the real clients. A launcher has them in the folder that TEST_WINDOWS_CLIENTS names, each unpacked
// from its npm package under the client's name.
import { spawn } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { appendCodexConfig, DRIVERS, installed } from '../clients/clients.js';
import { GIT_BASH, windowsCommand, windowsPath } from './support.js';

const { TEST_WINDOWS_CLIENTS: UNPACKED } = process.env;

const PACKAGES = {
  claude: ['@anthropic-ai/claude-code-win32-x64', 'claude.exe'],
  codex: ['@openai/codex-win32-x64', 'vendor/x86_64-pc-windows-msvc/bin/codex.exe'],
  gemini: ['@google/gemini-cli', 'bundle/gemini.js'],
  copilot: ['@github/copilot-win32-x64', 'copilot.exe'],
};

export function programOf(client) {
  const [name, file] = PACKAGES[client];
  const path = UNPACKED ? `${UNPACKED}/${client}/${file}` : windowsPath(installed(`${name}/${file}`));
  return file.endsWith('.js') ? ['node', path] : [path];
}

/** Takes the place of `spawn` in a client's rig. The rig's own PATH and HOME are a POSIX system's. */
const starter =
  (box, client, given) =>
  (_, args, { env: { PATH, HOME, ...env }, ...options }) => {
    const spelt = Object.entries(env).map(([name, value]) => [name, isAbsolute(value) ? windowsPath(value) : value]);
    const [program, ...first] = programOf(client);
    const all = {
      ...options,
      detached: process.platform !== 'win32' && options.detached,
      env: { ...Object.fromEntries(spelt), ...given },
    };
    return spawn(...windowsCommand(box.home, program, [...first, ...args], all));
  };

export function trustOnWindows(box) {
  appendCodexConfig(box, `[projects.${JSON.stringify(box.windows())}]\ntrust_level = "trusted"`);
  const projects = { [box.windows().replaceAll('\\', '/')]: { hasTrustDialogAccepted: true } };
  return box.write({ '~/.claude.json': { projects } });
}

const OWN = {
  claude: { allow: 'PowerShell,Write', shell: (command) => ({ tool: 'PowerShell', input: { command } }) },
  copilot: {
    args: ['--allow-all-paths'],
    shell: (command) => ({ name: 'powershell', input: { command, description: 'Run it' } }),
  },
};

/** A call of the client's shell tool, which is PowerShell. */
export const shellCall = (client, command) => (OWN[client]?.shell ?? DRIVERS[client].shell)(command);

/** One session. With `hasBash`, Claude Code starts hooks in Git Bash. */
export function session(box, client, script, { hasBash } = {}) {
  const { shell, ...options } = OWN[client] ?? {};
  const env = hasBash ? { CLAUDE_CODE_GIT_BASH_PATH: GIT_BASH, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' } : {};
  return DRIVERS[client].run(box, script, { ...options, start: starter(box, client, env) });
}
