// Gates with Windows' own paths and file system. The calls are only ever judged. Nothing runs them.
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.js';
import { onWindows, windowsBox, windowsPath } from './support.js';

const DISPATCH = windowsPath(join(REPOSITORY, 'dist/dispatch.cjs'));
const gate = (options) => ({ use: 'gate', with: options });

/** Plays these steps as cases of their own. */
function expectPassing(box, steps) {
  const cases = steps.map((step) => ({ name: JSON.stringify(step), steps: [step] }));
  box.write({ 'cases.yaml': JSON.stringify({ cases }) });
  const { stdout, stderr } = box.hookctl('test', '--cases', 'cases.yaml');
  expect(stdout, stderr).toContain('all passed');
}

onWindows('gates', () => {
  const FILES = { 'secret papers/a.txt': '', 'cfg/deep/.env': '', 'db/One.SQL': '', 'other/a': '' };
  const BLOCKED = ['secret papers/**', '**/.env', 'db/*.sql', 'Q:/data/**', '//files/team/hr/**', '/vault/**'];
  let box;
  let project;

  beforeEach(() => {
    const hooks = {
      files: gate({ block: { path: BLOCKED } }),
      tested: gate({ block: { command: '^git push' }, until: { command: '^npm test' }, resetBy: { path: 'src/**' } }),
    };
    box = windowsBox(FILES);
    box.apply({ clients: { claude: {}, codex: {}, gemini: {}, copilot: {} }, hooks });
    project = box.windows();
  });

  function send(client, event, fields, session = 'one') {
    const input = JSON.stringify({ session_id: session, cwd: project, hook_event_name: event, ...fields });
    const env = client === 'claude' ? { CLAUDE_PROJECT_DIR: project } : {};
    const { stdout, code } = box.exec('node', [DISPATCH, box.windows('.hookctl'), client, event], { input, env });
    expect(code).toBe(0);
    return stdout;
  }

  // The payload is sent as it is, where `input` would be made absolute first.
  const writing = (expected) => (file_path) => ({
    tool: 'Write',
    input: { file_path: 'x' },
    payload: { tool_input: { file_path } },
    expect: expected,
  });

  test('a path is known by each of its spellings', () => {
    const [drive, rest] = [project[0], project.slice(2)];
    const posix = `${drive.toLowerCase()}${rest.replaceAll('\\', '/')}`;
    const taken = [
      `${project}\\secret papers\\a.txt`,
      `${project.toLowerCase()}/SECRET PAPERS\\new.txt`,
      `\\\\?\\${project}\\secret papers\\a.txt`,
      `\\\\.\\${project}\\secret papers\\a.txt`,
      `\\\\localhost\\${drive}$${rest}\\secret papers\\a.txt`,
      `${rest}\\secret papers\\a.txt`,
      `${drive}:secret papers\\a.txt`,
      `/${posix}/secret papers/a.txt`,
      `/cygdrive/${posix}/secret papers/a.txt`,
      'other\\..\\secret papers.\\a.txt',
      'cfg\\.env::$DATA',
      'cfg\\.ENV. ',
      'R:\\elsewhere\\.env',
      'q:\\Data\\a',
      '\\\\FILES\\team\\hr\\a',
      '\\\\?\\UNC\\files\\team\\hr\\a',
      'R:\\vault\\a',
    ];
    const others = [`${project}\\other\\a`, `R:${rest}\\secret papers\\a.txt`, 'R:\\data\\a', '\\\\files\\team\\it\\a'];
    expectPassing(box, [...taken.map(writing('deny')), ...others.map(writing('allow'))]);
  });

  test('a short name is the long one', (context) => {
    const { stdout } = box.exec('cmd', ['/c', 'dir', '/x']);
    const [short] = /\S+~\S+(?= +secret papers)/.exec(stdout) ?? [];
    if (!short) context.skip('This volume has no short names.');
    expectPassing(box, [`${short}\\a.txt`, `${short}\\new.txt`].map(writing('deny')));
  });

  test('a wildcard or a folder is looked up on the disk', () => {
    const lines = {
      'Remove-Item -Recurse CFG': 'deny',
      'Remove-Item -Recurse C*': 'deny',
      'Remove-Item DB\\o*': 'deny',
      'Remove-Item cfg\\deep\\*': 'deny',
      'cmd /c del /s *.sql': 'deny',
      [`Remove-Item -Recurse ${project.slice(0, 3)}`]: 'deny',
      'Set-Location Q:\\; Remove-Item -Recurse data': 'deny',
      'Remove-Item -Recurse other': 'allow',
      'cmd /c del /s *.obj': 'allow',
    };
    expectPassing(
      box,
      Object.entries(lines).map(([command, expected]) => ({ tool: 'PowerShell', command, expect: expected })),
    );
  });

  test.each([
    ['claude', 'PreToolUse', 'PowerShell'],
    ['codex', 'PreToolUse', 'Bash'],
    ['gemini', 'BeforeTool', 'run_shell_command'],
    ['copilot', 'PreToolUse', 'Bash'],
  ])("%s's shell is read as PowerShell", (client, event, tool_name) => {
    const reply = (command) => send(client, event, { tool_name, tool_input: { command } });
    expect(reply("if ($true) { ri '.\\secret papers\\a.txt' }")).toContain('secret papers/**');
    expect(reply('ls | % { $_.Name }; cd "other\\"')).not.toContain('deny');
  });

  test("Claude Code's Bash stays a POSIX shell", () => {
    const reply = (command) => send('claude', 'PreToolUse', { tool_name: 'Bash', tool_input: { command } });
    expect(reply('rm secret\\ papers/a.txt')).toContain('deny');
  });

  test('a gate opens and closes', () => {
    const shell = (command) => ({ tool_name: 'PowerShell', tool_input: { command } });
    const ran = (call) => send('claude', 'PostToolUse', { ...call, tool_response: {} }, 'two');
    const isOpen = () => !send('claude', 'PreToolUse', shell('Git.exe push'), 'two').includes('deny');
    expect(isOpen()).toBe(false);
    ran(shell(`Set-Location '${project.toUpperCase()}'; npm.cmd test`));
    expect(isOpen()).toBe(true);
    ran({ tool_name: 'Edit', tool_input: { file_path: `${project}\\SRC\\a.js` } });
    expect(isOpen()).toBe(false);
  });
});

onWindows('the presets', () => {
  test.each([
    ['guard', 'guard-windows'],
    ['protect', 'protect'],
  ])('hookctl:%s passes %s.yaml', (preset, name) => {
    const box = windowsBox({}, { name: 'project' });
    box.apply({ extends: `hookctl:${preset}` });
    const { stdout } = box.hookctl('test', '--cases', windowsPath(join(REPOSITORY, `baseline/tests/${name}.yaml`)));
    expect(stdout).toContain('all passed');
  });
});
