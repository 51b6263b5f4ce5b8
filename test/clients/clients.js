// Runs the real clients in a sandbox, against the stand-in models of the rigs beside this file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runClaude } from './claude-rig.mjs';

const installed = (path) => join(import.meta.dirname, 'node_modules', path);

const PROGRAMS = {
  // The wrapper package only copies this file into place, in an install script.
  claude: installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  codex: installed('@openai/codex/bin/codex.js'),
  gemini: installed('@google/gemini-cli/bundle/gemini.js'),
};

export function programOf(client) {
  if (!existsSync(PROGRAMS[client]))
    throw new Error(`${client} is not installed. Run: node scripts/install.js test/clients`);
  return PROGRAMS[client];
}

/** Accepts Claude Code's trust dialog, without which it does not load a project's anchor. */
export function trust(box, folder = box.root) {
  return box.write({ '~/.claude.json': { projects: { [folder]: { hasTrustDialogAccepted: true } } } });
}

export const runs = (command) => ({ tool: 'Bash', input: { command } });

/**
 * One `claude -p` run. Besides the rig's result, `told` is everything that the model was last sent,
 * and `shown` is every message that hooks gave the user.
 */
export async function claude(
  box,
  script = [],
  { prompt = 'Go.', cwd = '.', args = [], allow = 'Bash', ...options } = {},
) {
  const result = await runClaude({
    bin: programOf('claude'),
    home: box.home,
    cwd: box.path(cwd),
    prompt,
    script,
    args: [
      '--include-hook-events',
      '--permission-mode',
      'default',
      ...(allow ? [`--allowedTools=${allow}`] : []),
      ...args,
    ],
    timeoutMs: 150_000,
    ...options,
  });
  const replies = result.events.filter(({ subtype, stdout }) => subtype === 'hook_response' && stdout?.startsWith('{'));
  const shown = replies.flatMap(({ stdout }) => JSON.parse(stdout).systemMessage ?? []).join('\n');
  return { ...result, shown, told: result.requests.findLast(({ kind }) => kind === 'main')?.text ?? '' };
}
