// A hook's own entry, started in PowerShell as each client starts it on Windows.
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { session, shellCall, trustOnWindows } from './clients.js';
import { GIT_BASH, onWindows, windowsBox } from './support.js';

const KEEPS_CODE = '\nif ($LASTEXITCODE) { exit $LASTEXITCODE }';
const inClaudesFile = { client: 'claude', file: '.claude/settings.json', event: 'PreToolUse' };

/** `cwd` is the deepest folder in which the client may start a hook. */
const LAUNCHES = {
  'Claude Code without Git Bash': {
    ...inClaudesFile,
    cwd: 'sub',
    variables: ['CLAUDE_PROJECT_DIR'],
    text: (command) => command.replaceAll('${CLAUDE_PROJECT_DIR}', '${env:CLAUDE_PROJECT_DIR}') + KEEPS_CODE,
  },
  'Claude Code with Git Bash': { ...inClaudesFile, cwd: 'sub', variables: ['CLAUDE_PROJECT_DIR'], inBash: true },
  "Copilot CLI in Claude Code's file": { ...inClaudesFile, variables: ['CLAUDE_PROJECT_DIR', 'COPILOT_PROJECT_DIR'] },
  Codex: { client: 'codex', file: '.codex/hooks.json', event: 'PreToolUse', cwd: 'sub', text: (it) => it + KEEPS_CODE },
  'Gemini CLI': {
    client: 'gemini',
    file: '.gemini/settings.json',
    event: 'BeforeTool',
    variables: ['GEMINI_PROJECT_DIR'],
    text: (command) => `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
  },
  'Copilot CLI': {
    client: 'copilot',
    file: '.github/hooks/hookctl.json',
    event: 'PreToolUse',
    variables: ['CLAUDE_PROJECT_DIR', 'COPILOT_PROJECT_DIR'],
  },
};

const PROBE = `const input = require('fs').readFileSync(0, 'utf8').trim();
console.log(JSON.stringify([input, ...process.argv.slice(2).map((word) => word.replaceAll('\\\\', '/'))]));
process.exit(input === 'no' ? 2 : 0);`;
const FILES = { 'hooks/x.cjs': PROBE, "Ann's hooks/x.cjs": PROBE, 'sub/file': '', '.git/HEAD': '' };
const AWKWARD = ['a b', "it's", 'say "é"', '@x', '-a.b'];

function start(box, { file, event, cwd, variables = [], text = String, inBash }, input) {
  const { command, commandWindows } = box
    .json(file)
    .hooks[event].flatMap((group) => group.hooks ?? group)
    .find((handler) => handler.command.includes('x.cjs'));
  const root = inBash ? box.windows().replaceAll('\\', '/') : box.windows();
  const options = { cwd, input, env: Object.fromEntries(variables.map((name) => [name, root])) };
  const { code, stdout, stderr } = inBash
    ? box.exec(GIT_BASH, ['-c', command], options)
    : box.exec('pwsh', ['-NoProfile', '-NonInteractive', '-Command', text(commandWindows ?? command)], options);
  expect(stderr).toBe('');
  return [code, ...JSON.parse(stdout)];
}

const baselineOf = ({ client }, hook) => ({
  clients: { [client]: {} },
  hooks: { x: { on: 'PreToolUse', dialect: client, ...hook } },
});

onWindows.each(Object.entries(LAUNCHES))('%s', (_name, launch) => {
  test('a direct hook gets its input, and its exit code arrives', () => {
    const box = windowsBox(FILES).apply(baselineOf(launch, { run: 'node hooks/x.cjs --all' }));
    expect(start(box, launch, 'yes')).toEqual([0, 'yes', '--all']);
    expect(start(box, launch, 'no')).toEqual([2, 'no', '--all']);
  });

  test('an argument list arrives as it is written', () => {
    const run = ['node', "Ann's hooks/x.cjs", ...AWKWARD, '${CLAUDE_PROJECT_DIR}/a'];
    const box = windowsBox(FILES).apply(baselineOf(launch, { run }));
    expect(start(box, launch, 'no')).toEqual([2, 'no', ...AWKWARD, box.windows('a').replaceAll('\\', '/')]);
  });

  test('a fallback entry runs the hook where hookctl is gone', () => {
    const box = windowsBox(FILES).apply(baselineOf(launch, { run: 'node hooks/x.cjs', record: true }));
    box.remove('.hookctl');
    expect(start(box, launch, 'no')).toEqual([2, 'no']);
  });
});

onWindows('the same entries on every system', () => {
  test.skipIf(process.platform === 'win32').each(['claude', 'codex', 'gemini', 'copilot'])('%s', (client) => {
    const { file } = Object.values(LAUNCHES).find((launch) => launch.client === client);
    const baseline = baselineOf({ client }, { run: ['node', "Ann's hooks/x.cjs", '${CLAUDE_PROJECT_DIR}'] });
    expect(windowsBox(FILES).apply(baseline).raw(file)).toBe(sandbox(FILES).apply(baseline).raw(file));
  });
});

onWindows("a direct guard's exit 2", () => {
  test.each(['claude', 'codex', 'gemini', 'copilot'])('blocks on the real %s', { timeout: 400_000 }, async (client) => {
    const guard =
      "if (/forbidden/.test(require('fs').readFileSync(0))) { console.error('Not that one'); process.exit(2); }";
    const box = trustOnWindows(windowsBox({ 'hooks/x.cjs': guard }));
    box.git('init', '-q');
    box.apply(baselineOf({ client }, { run: ['node', 'hooks/x.cjs', '${CLAUDE_PROJECT_DIR}'] }));
    const calls = ['forbidden', 'allowed'].map((name) => shellCall(client, `New-Item ${name}`));
    const { told } = await session(box, client, calls);
    expect(['forbidden', 'allowed'].filter(box.exists)).toEqual(['allowed']);
    // Copilot CLI denies after any failure, but calls all others an error.
    expect(told).not.toContain('hook errored');
  });
});
