import { beforeAll, describe, expect, test } from 'vitest';
import { programFromConda } from '../support/programs.js';
import { hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { cursor, vsCode } from './editors.js';

const NOTE = `const input = JSON.parse(require('fs').readFileSync(0, 'utf8').trim());
require('fs').appendFileSync('seen', process.argv[2] + ' ' + Boolean(input.tool_input) + '\\n');`;
const gate = (options) => ({ use: 'gate', with: options });
const HOOKS = {
  first: { on: 'PreToolUse', match: 'Bash', run: 'node note.js first' },
  second: { on: 'PreToolUse', match: 'Bash|Read', run: 'node note.js second', after: 'first' },
  tested: gate({ block: { command: '^git push' }, until: { command: '^npm test' } }),
  secrets: gate({ block: { tool: 'Read|Edit|Write', path: '**/.env' } }),
  twice: gate({ block: { command: '^deploy' }, limit: { max: 2 } }),
  refunds: gate({ block: { tool: 'mcp__customer-support__refund' }, until: { tool: 'mcp__crm__verify' } }),
};
const project = (names) =>
  sandbox({ 'note.js': NOTE }).apply({ clients: Object.fromEntries(names.map((id) => [id, {}])), hooks: HOOKS });
const ranOnce = (box) => expect(box.lines('seen').sort()).toEqual(['first true', 'second true']);

let pwsh;
beforeAll(async () => {
  pwsh = await programFromConda('pwsh', 'powershell');
}, 600_000);

const APPENDED = 'a here-document';
describe.each([
  ['Cursor', ['claude'], cursor],
  ['Cursor', ['cursor'], cursor],
  ['Cursor', ['claude', 'cursor'], cursor],
  ['Cursor with a here-document in zsh', ['claude'], (box) => cursor(box, { transport: APPENDED, shell: 'zsh' })],
  ['Cursor with a here-document', ['claude', 'cursor'], (box) => cursor(box, { transport: APPENDED })],
  ['VS Code', ['claude'], vsCode],
  ['VS Code', ['copilot'], vsCode],
  ['VS Code', ['claude', 'copilot'], vsCode],
])('under %s, with the clients %j', (_, names, play) => {
  test('each script runs once, and the gates hold and count once', { timeout: 120_000 }, async () => {
    const box = project(names);
    const agent = play(box);
    expect(await agent.shell('echo "$(touch ran)" `touch ran`')).toBe(true);
    ranOnce(box);
    expect(box.exists('ran')).toBe(false);

    await agent.shell('npm test', 1);
    expect(await agent.shell('git push')).toBe(false);
    await agent.shell('npm test');
    expect(await agent.shell('git push')).toBe(true);
    expect([await agent.write('a.txt'), await agent.write('.env')]).toEqual([true, false]);
    expect([await agent.shell('deploy'), await agent.shell('deploy'), await agent.shell('deploy')]).toEqual([
      true,
      true,
      false,
    ]);
    expect(await agent.mcp('customer-support', 'refund', {})).toBe(false);
    await agent.mcp('crm', 'verify', {});
    expect(await agent.mcp('customer-support', 'refund', {})).toBe(true);
  });

  test("without hookctl, each script runs once, and only a gate's tools are denied", async () => {
    const box = project(names);
    box.remove('~/.local');
    const agent = play(box);
    expect(await agent.shell('ls')).toBe(false);
    ranOnce(box);
    expect(await agent.call('SomeNewTool', {})).toBe(true);
  });

  test("without the run script too, only a gate's tools are denied", async () => {
    const box = project(names);
    box.remove('.hookctl');
    const agent = play(box);
    expect([await agent.shell('ls'), await agent.mcp('customer-support', 'refund', {})]).toEqual([false, false]);
    expect([await agent.call('SomeNewTool', {}), await agent.mcp('docs', 'search', {})]).toEqual([true, true]);
  });

  test('a payload that shows no tool passes, with a notice', async () => {
    const { isDenied, said } = await play(project(names)).send(play === vsCode ? 'PreToolUse' : 'preToolUse');
    expect(isDenied).toBe(false);
    expect(said).toContain('payload is unfamiliar');
  });
});

test.each([[['claude']], [['cursor']], [['claude', 'cursor']]])(
  'under Cursor in PowerShell, with the clients %j, each script runs once and a gate holds',
  { timeout: 120_000 },
  async (names) => {
    const box = project(names);
    const agent = cursor(box, { transport: 'PowerShell', shell: pwsh });
    expect(await agent.shell('ls')).toBe(true);
    ranOnce(box);
    expect(await agent.shell('git push')).toBe(false);
  },
);

test.each(['claude', 'copilot'])(
  "under VS Code in PowerShell, %s's entries find the project, and deny only a gate's tools",
  { timeout: 240_000 },
  async (name) => {
    const box = sandbox().apply({ clients: { [name]: {} }, hooks: { it: gate({ block: { command: '^git push' } }) } });
    const agent = vsCode(box, { shell: pwsh });
    expect([await agent.shell('ls'), await agent.shell('git push')]).toEqual([true, false]);
    box.remove('.hookctl');
    expect([await agent.call('list_dir', {}), await agent.shell('ls')]).toEqual([true, false]);
  },
);

test('under VS Code, a call that was skipped or has not ended opens no gate', { timeout: 120_000 }, async () => {
  const agent = vsCode(sandbox().apply({ hooks: { tested: HOOKS.tested, refunds: HOOKS.refunds } }));
  const skipped = 'The user chose to skip the tool call, they want to proceed without running it';
  const input = { command: 'npm test' };
  for (const [tool_name, tool_input, tool_response] of [
    ['run_in_terminal', input, skipped],
    ['run_in_terminal', input, 'Command exited with code 1\nA note on the sandbox.'],
    ['run_in_terminal', input, 'Note: The user manually edited the command to `ls`, and this is its output'],
    ['send_to_terminal', input, 'Sent.'],
    ['create_and_run_task', { task: input }, 'Started.'],
    ['mcp_crm_verify', {}, skipped],
  ])
    await agent.send('PostToolUse', { tool_name, tool_input, tool_response });
  expect([await agent.shell('git push'), await agent.mcp('customer-support', 'refund', {})]).toEqual([false, false]);
  expect(await agent.call('create_and_run_task', { task: { command: 'git', args: ['push'] } })).toBe(false);
});

test("in PowerShell without hookctl, a script gets its payload from Cursor's fallback entry", async () => {
  const box = project(['cursor']);
  box.remove('~/.local');
  await cursor(box, { transport: 'PowerShell', shell: pwsh }).shell('ls');
  ranOnce(box);
});

test("the user's hooks run once under Cursor too", async () => {
  const hooks = { it: { on: 'Stop', run: 'echo ran >> ~/seen' } };
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': { clients: { claude: {}, cursor: {} }, hooks } });
  box.must('apply', '--user');
  await cursor(box).send('stop');
  box.remove('~/.local');
  await cursor(box).send('stop');
  expect(box.lines('~/seen')).toEqual(['ran', 'ran']);
});

test.each([[[]], [['--ordered']]])("after init %j, Cursor runs both files' hooks as before", async (flags) => {
  const say = (word) => `echo ${word} >> seen`;
  const box = sandbox({
    [SETTINGS]: hooksOf({ Stop: [say('a'), say('b'), say('both')] }),
    '.cursor/hooks.json': { version: 1, hooks: { stop: [{ command: say('c') }, { command: say('both') }] } },
  });
  box.must('init', ...flags);
  await cursor(box).send('stop', { status: 'completed', loop_count: 0 });
  expect(box.lines('seen').sort()).toEqual(['a', 'b', 'both', 'c']);
  expect(box.read('.cursor/hooks.json')).toContain('echo both');
});

test('a gate on a file holds for each tool that changes one, and an unfamiliar call passes', {
  timeout: 120_000,
}, async () => {
  const box = project(['claude']);
  const [filePath, agent] = [box.path('.env'), vsCode(box)];
  const calls = {
    read_file: { filePath },
    create_file: { filePath: `file://${filePath.replace('.env', '%2Eenv')}` },
    replace_string_in_file: { filePath, oldString: 'a', newString: 'b' },
    multi_replace_string_in_file: { replacements: [{ filePath: box.path('a.txt') }, { filePath }] },
    editFiles: { files: ['a.txt', '.env'] },
    apply_patch: { input: `*** Begin Patch\n*** Add File: ${filePath}\n+a\n*** End Patch` },
  };
  for (const [tool, input] of Object.entries(calls)) expect(await agent.call(tool, input), tool).toBe(false);
  expect(await cursor(box).call('Delete', { file_path: filePath })).toBe(false);
  expect(await agent.call('run_in_terminal', { line: 'ls' })).toBe(true);
  expect(await agent.call('create_file', 'text')).toBe(true);
  expect(await cursor(box).call('Shell', null)).toBe(true);
});
