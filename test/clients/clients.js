// Runs the real clients in a sandbox, against the stand-in models of the rigs beside this file.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { BASELINE } from '../support/sandbox.js';
import { runClaude } from './claude-rig.mjs';
import { runCodex } from './codex-rig.mjs';
import { runCopilot } from './copilot-rig.mjs';
import { runGemini } from './gemini-rig.mjs';

export const installed = (path) => join(import.meta.dirname, 'node_modules', path);

const PROGRAMS = {
  // The wrapper package only copies this file into place, in an install script.
  claude: installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  'claude 2.1.250': installed(
    `claude-code-without-modules/node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
  ),
  codex: installed('@openai/codex/bin/codex.js'),
  gemini: installed('@google/gemini-cli/bundle/gemini.js'),
  copilot: installed(`@github/copilot-${process.platform}-${process.arch}/copilot`),
};

export function programOf(client) {
  if (!existsSync(PROGRAMS[client]))
    throw new Error(`${client} is not installed. Run: node scripts/install.js test/clients`);
  return PROGRAMS[client];
}

/** Accepts Claude Code's trust dialog, without which it does not load a project's repair plugin. */
export function trust(box, folder = box.root) {
  return box.write({ '~/.claude.json': { projects: { [folder]: { hasTrustDialogAccepted: true } } } });
}

/** Sends the hooks of the project's baseline and the user's through the dispatcher. */
export function recordAll(box) {
  for (const [file, ...flags] of [[BASELINE], ['~/.config/hookctl/baseline.yaml', '--user']])
    if (box.exists(file)) box.write({ [file]: `${box.read(file)}record: true\n` }).must('apply', ...flags);
  return box;
}

function tryParseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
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
  const logged = result.events.flatMap(({ subtype, text }) => (subtype === 'ui_log' ? text : []));
  const shown = [...replies.flatMap(({ stdout }) => tryParseJson(stdout)?.systemMessage ?? []), ...logged].join('\n');
  return { ...result, shown, told: result.requests.findLast(({ kind }) => kind === 'main')?.text ?? '' };
}

/** Adds to the user's Codex config, as Codex itself does when the user trusts a folder or approves a hook. */
export function appendCodexConfig(box, toml) {
  const file = '~/.codex/config.toml';
  return box.write({ [file]: `${box.exists(file) ? box.read(file) : ''}\n${toml}\n` });
}

export const trustInCodex = (box) =>
  appendCodexConfig(box, `[projects.${JSON.stringify(box.root)}]\ntrust_level = "trusted"`);

/** Every string in a request, so that tests need not know the client's wire format. */
export function textIn(value) {
  return typeof value === 'object' && value !== null ? Object.values(value).map(textIn).join('\n') : String(value);
}

const asTurns = (script) =>
  script.map((turn) =>
    typeof turn === 'string' ? { text: turn } : { tools: [turn].flat(), inputTokens: turn.inputTokens },
  );

/** One `codex exec` run. A script holds texts and `{ name, input }` calls. Hooks need no approval unless `bypassApproval` is false. */
export async function codex(
  box,
  script = [],
  { prompt = 'Go.', cwd = '.', args = [], bypassApproval = true, env, timeoutMs = 150_000, start } = {},
) {
  const result = await runCodex({
    bin: programOf('codex'),
    home: box.home,
    cwd: box.path(cwd),
    prompt,
    script: asTurns(script),
    args: ['-s', 'danger-full-access', ...(bypassApproval ? ['--dangerously-bypass-hook-trust'] : []), ...args],
    env: { PATH: box.env.PATH, ...env },
    timeoutMs,
    start,
  });
  return { ...result, told: textIn(result.requests.at(-1)?.body.input) };
}

/** One `gemini -p` run, with the same kind of script. */
export async function gemini(box, script = [], { prompt = 'Go.', args = [], env, timeoutMs = 150_000, start } = {}) {
  const result = await runGemini({
    bin: programOf('gemini'),
    home: box.home,
    cwd: box.root,
    prompt,
    script: asTurns(script),
    args: ['--yolo', ...args],
    env: { PATH: box.env.PATH, ...env },
    timeoutMs,
    start,
  });
  return { ...result, told: textIn(result.requests.at(-1)?.body.contents) };
}

/** One `copilot -p` run, with the same kind of script. A list in it is several calls in one message. */
export async function copilot(
  box,
  script = [],
  { prompt = 'Go.', cwd = '.', args, env, timeoutMs = 150_000, start } = {},
) {
  const result = await runCopilot({
    bin: programOf('copilot'),
    home: box.home,
    cwd: box.path(cwd),
    prompt,
    script: asTurns(script),
    args,
    env: { PATH: box.env.PATH, ...env },
    timeoutMs,
    start,
  });
  return { ...result, told: textIn(result.requests.at(-1)?.body.messages.slice(1)) };
}

/** The clients behind one face: how to run each, and how its model asks for a shell command or a new file. */
export const DRIVERS = {
  claude: {
    file: '.claude/settings.json',
    prepare: trust,
    run: (box, script, options) => claude(box, script, { allow: 'Bash,Write,mcp__support', ...options }),
    shell: runs,
    write: (path, content) => ({ tool: 'Write', input: { file_path: path, content } }),
  },
  codex: {
    file: '.codex/hooks.json',
    prepare: trustInCodex,
    run: codex,
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    write: (path, content) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\n`,
    }),
  },
  gemini: {
    file: '.gemini/settings.json',
    prepare: (box) => box,
    run: gemini,
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (path, content) => ({ name: 'write_file', input: { file_path: path, content } }),
  },
  copilot: {
    file: '.github/hooks/hookctl.json',
    prepare: (box) => box,
    run: copilot,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    write: (path, content) => ({ name: 'create', input: { path, file_text: content } }),
  },
};
