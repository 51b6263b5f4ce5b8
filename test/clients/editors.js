// Plays Cursor and VS Code on a project's hook files, with real shells. Neither can run here, so this follows their
// documentation and the payloads that public projects have recorded.
import { writeFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { finished } from '../support/sandbox.js';

const CLAUDE_EVENTS = {
  preToolUse: 'PreToolUse',
  postToolUse: 'PostToolUse',
  beforeSubmitPrompt: 'UserPromptSubmit',
  stop: 'Stop',
  subagentStop: 'SubagentStop',
  sessionStart: 'SessionStart',
  sessionEnd: 'SessionEnd',
  preCompact: 'PreCompact',
};
const CLAUDE_TOOLS = { Bash: 'Shell', Edit: 'Write' };

const entriesIn = (box, file, event) =>
  ((box.exists(file) && parse(box.raw(file)).hooks?.[event]) || []).flatMap(
    ({ hooks, ...entry }) => hooks?.map((hook) => ({ ...entry, ...hook })) ?? entry,
  );

function importedMatcher(matcher = '*') {
  const own = (name) => CLAUDE_TOOLS[name] ?? name.replace(/^mcp__.*?__/, 'MCP:');
  return matcher.split('|').map(own).join('|');
}

/** Cursor's ways to give a command its payload. Each returns a program, its arguments and its stdin. */
export const TRANSPORTS = {
  stdin: (command, json, { shell }) => [shell, ['-c', command], json],
  'a here-document': (command, json, { shell }) => [
    shell,
    ['-c', `${command} <<'CURSOR_HOOK_EOF'\n${json}\nCURSOR_HOOK_EOF`],
  ],
  PowerShell(command, json, { shell, box, id }) {
    const file = box.path(`~/payload-${id}.json`);
    writeFileSync(file, json);
    const script = `$OutputEncoding = [System.Text.Encoding]::UTF8; Get-Content -LiteralPath '${file}' -Raw | & { $input | ${command} }`;
    return [shell, ['-NoProfile', '-NonInteractive', '-Command', script]];
  },
};

async function start(box, [program, args, input = ''], options) {
  const child = box.spawn(program, args, options);
  child.stdin.on('error', () => {}).end(input);
  return finished(child);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Cursor starts all entries that match at once, from its own files and from Claude Code's. */
export function cursor(box, { transport = 'stdin', shell = 'sh', env } = {}) {
  let count = 0;
  function entries(event, subject) {
    const own = ['.', '~/.cursor'].flatMap((cwd) =>
      entriesIn(box, cwd === '.' ? '.cursor/hooks.json' : `${cwd}/hooks.json`, event).map((entry) => ({
        ...entry,
        cwd,
      })),
    );
    const imported = ['.', '~/.claude']
      .flatMap((cwd) =>
        entriesIn(box, cwd === '.' ? '.claude/settings.json' : `${cwd}/settings.json`, CLAUDE_EVENTS[event]).map(
          ({ command, matcher }) => ({ command, cwd, matcher: event.endsWith('ToolUse') && importedMatcher(matcher) }),
        ),
      )
      .filter(({ command }) => !own.some((entry) => entry.command === command));
    return [...own, ...imported].filter(
      ({ matcher }) => !subject || !matcher || matcher === '*' || RegExp(matcher).test(subject),
    );
  }

  async function send(event, fields = {}) {
    const json = JSON.stringify({
      conversation_id: 'chat-1',
      session_id: 'chat-1',
      generation_id: `turn-${++count}`,
      hook_event_name: event,
      cursor_version: '3.15.6',
      workspace_roots: [box.root],
      user_email: null,
      transcript_path: null,
      ...fields,
    });
    const variables = { CURSOR_PROJECT_DIR: box.root, CLAUDE_PROJECT_DIR: box.root, CURSOR_VERSION: '3.15.6', ...env };
    const run = async ({ command, cwd, failClosed }, id) => {
      const result = await start(box, TRANSPORTS[transport](command, json, { shell, box, id }), {
        cwd,
        env: variables,
      });
      const text = result.stdout.trim();
      const reply = (result.code === 0 && parsed(text)) || {};
      const isGarbled = result.code === 0 && text && !parsed(text);
      const isClosed = failClosed && (result.code !== 0 || !text);
      const denies = [reply.permission, reply.hookSpecificOutput?.permissionDecision].includes('deny');
      return { ...result, reply, denies: Boolean(denies || result.code === 2 || isGarbled || isClosed) };
    };
    const results = await Promise.all(entries(event, fields.tool_name ?? fields.command).map(run));
    return {
      isDenied: results.some(({ denies }) => denies),
      replies: results.map(({ reply }) => reply).filter((reply) => Object.keys(reply).length > 0),
      said: results.map(({ stdout, stderr }) => stdout + stderr).join(''),
    };
  }

  /** A whole call. Returns whether it went ahead. */
  async function call(tool_name, tool_input, output = {}) {
    const fields = { tool_name, tool_input, tool_use_id: `call-${++count}`, cwd: '' };
    if ((await send('preToolUse', fields)).isDenied) return false;
    if (tool_name === 'Shell' && (await send('beforeShellExecution', { ...tool_input, cwd: '' })).isDenied)
      return false;
    await send('postToolUse', { ...fields, tool_output: JSON.stringify(output) });
    return true;
  }

  return {
    send,
    call,
    shell: (command, exitCode = 0) => call('Shell', { command }, { exitCode, output: '' }),
    write: (name) => call('Write', { file_path: box.path(name), content: 'text' }),
    mcp: (_server, tool, input) => call(`MCP:${tool}`, input),
  };
}

/** VS Code runs an event's entries in turn, whatever their matchers, and sets no variable for the project. */
export function vsCode(box, { shell = 'sh' } = {}) {
  let count = 0;
  const files = ['.github/hooks/hookctl.json', '.claude/settings.json'];
  const flags = shell === 'sh' ? ['-c'] : ['-NoProfile', '-NonInteractive', '-Command'];
  async function send(event, fields = {}) {
    const timestamp = new Date().toISOString();
    const json = JSON.stringify({ timestamp, ...box.payload(event, { source: undefined, ...fields }) });
    const results = [];
    for (const { command } of files.flatMap((file) => entriesIn(box, file, event)))
      results.push(await start(box, [shell, [...flags, command], json]));
    const replies = results.flatMap(({ stdout }) => parsed(stdout) ?? []);
    const isDenied =
      results.some(({ code }) => code === 2) ||
      replies.some(({ hookSpecificOutput }) => hookSpecificOutput?.permissionDecision === 'deny');
    return { isDenied, replies, said: results.map(({ stdout, stderr }) => stdout + stderr).join('') };
  }

  async function call(tool_name, tool_input, tool_response = 'Done.') {
    const fields = { tool_name, tool_input, tool_use_id: `toolu_${++count}__vscode-1` };
    if ((await send('PreToolUse', fields)).isDenied) return false;
    await send('PostToolUse', { ...fields, tool_response });
    return true;
  }

  return {
    send,
    call,
    shell: (command, code = 0) =>
      call(
        'run_in_terminal',
        { command, isBackground: false },
        `text${code ? `\n\nCommand exited with code ${code}` : ''}`,
      ),
    write: (name) => call('create_file', { filePath: box.path(name), content: 'text' }),
    mcp: (server, tool, input) => call(`mcp_${server.slice(0, 13)}_${tool}`, input),
  };
}
