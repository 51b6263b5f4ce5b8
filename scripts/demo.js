// `npm start`: hookctl's main job, on a sample project in a temporary folder with a HOME of its own.
// No agent is needed. This script plays the client, by running the commands in the settings as the client would.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { styleText } from 'node:util';

const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'hookctl-demo-')));
const [project, home] = [join(top, 'shop'), join(top, 'home')];
const isWindows = process.platform === 'win32';
// On Windows, Node itself adds the other variables that programs need in order to start.
const system = isWindows
  ? { USERPROFILE: home, PATH: process.env.PATH, PATHEXT: process.env.PATHEXT }
  : { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
const env = { ...system, CLAUDE_PROJECT_DIR: project };
const SETTINGS = '.claude/settings.json';
const BASELINE = '.hookctl/baseline.yaml';

const read = (path) => readFileSync(join(project, path), 'utf8');
const heading = (text) => console.log(`\n${styleText('bold', text)}`);
const show = (text) => text.trim() && console.log(text.trimEnd().replace(/^/gm, '    '));

function write(path, content, mode) {
  mkdirSync(dirname(join(project, path)), { recursive: true });
  writeFileSync(join(project, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2), {
    mode,
  });
}

function hookctl(...args) {
  console.log(styleText('cyan', `  $ hookctl ${args.join(' ')}`));
  const program = join(import.meta.dirname, '..', 'bin', 'hookctl.js');
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd: project,
    env,
    encoding: 'utf8',
  });
  if (status > 1) throw new Error(stderr);
  return { stdout, stderr };
}

/** The program that runs an entry's command. On Windows, it is the one that the entry's PowerShell part starts. */
const starterOf = (command) =>
  isWindows
    ? [process.execPath, ['.hookctl/run.cjs', .../run\.cjs" ([\w -]+)/.exec(command)[1].split(' ')]]
    : ['/bin/sh', ['-c', command]];

/** Sends an event to hookctl's entry for it in a file, and returns the reply. The fallback entries would do nothing. */
function send(session, event, fields, file = SETTINGS) {
  const entries = JSON.parse(read(file)).hooks[event].flatMap(({ hooks }) => hooks);
  const { command } = entries.find((entry) => !entry.command.includes('--ready'));
  const input = JSON.stringify({
    session_id: session,
    transcript_path: join(home, 'transcript.jsonl'),
    cwd: project,
    hook_event_name: event,
    ...fields,
  });
  const { status, stdout, stderr } = spawnSync(...starterOf(command), {
    cwd: project,
    env,
    input,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout || '{}');
}

/** A turn that ends as the /wrap-up skill ends one: with its two traces. */
function finishTurn(session) {
  const message = {
    id: 'm1',
    model: 'claude-opus',
    content: [{ type: 'text', text: 'Done.' }],
    usage: { input_tokens: 900, output_tokens: 40 },
  };
  const lines = [
    { type: 'user', promptId: 'p1' },
    { type: 'assistant', message },
  ];
  write('../home/transcript.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  for (const trace of ['summary', 'memory']) write(`.hookctl/traces/${session}/${trace}`, 'done\n');
  send(session, 'Stop', { prompt_id: 'p1', last_assistant_message: 'Done.' });
}

try {
  write('../home/.claude.json', { projects: { [project.replaceAll(sep, '/')]: { hasTrustDialogAccepted: true } } });
  write(
    '.claude/hooks/costs.sh',
    '#!/bin/sh\n# Meant to log each turn, but reads a variable that is never set.\n[ -z "$COST" ] || echo "$COST" >> costs.log\n',
    0o755,
  );
  write(SETTINGS, {
    model: 'opus',
    hooks: { Stop: [{ hooks: [{ type: 'command', command: '.claude/hooks/costs.sh' }] }] },
  });

  heading('1. A project has one hook of its own. init imports it, beside the lifecycle template.');
  show(hookctl('init', '--template', 'lifecycle').stderr.split('\n').slice(0, 2).join('\n'));

  heading('2. In the baseline, we pin the model, and say what the hook should leave behind.');
  const costs = '    run: .claude/hooks/costs.sh\n';
  write(
    BASELINE,
    read(BASELINE)
      .replace('# pins: { model: opus }', 'pins: { model: opus }')
      .replace(costs, `${costs}    expect: { file: costs.log }\n`),
  );
  show('pins: { model: opus }\nexpect: { file: costs.log }');
  show(hookctl('apply').stderr);

  heading('3. A session starts. The agent tries a ruinous command, and is told:');
  send('first', 'SessionStart', { source: 'startup' });
  show(
    send('first', 'PreToolUse', { tool_name: 'Bash', tool_input: { command: 'rm -rf ~' } }).hookSpecificOutput
      .permissionDecisionReason,
  );

  heading('4. A turn ends. The Stop hooks run in order, with the cleanup hook last.');
  finishTurn('first');
  show(
    hookctl('log')
      .stdout.split('\n')
      .filter((line) => line.includes(' Stop '))
      .join('\n'),
  );
  finishTurn('first');
  finishTurn('first');

  heading('5. Another program rewrites the settings, and somebody adds a script but never registers it.');
  const { hooks, ...rest } = JSON.parse(read(SETTINGS));
  write(SETTINGS, { ...rest, model: 'haiku' });
  write('.claude/hooks/lint.sh', '#!/bin/sh\n# PostToolUse hook: lints the edited file.\ncat > /dev/null\n', 0o755);
  show('"hooks" is gone, and "model" is now "haiku".');

  heading('6. The next session starts. The repair plugin restores the file, and the user sees:');
  show(
    send('second', 'SessionStart', { source: 'startup' }, '.claude/skills/hookctl-project/hooks/hooks.json')
      .systemMessage,
  );

  heading('7. Doctor has the fixes.');
  show(hookctl('doctor').stdout);
} finally {
  rmSync(top, { recursive: true, force: true });
}
