import { expect, test } from 'vitest';
import { bash, sandbox } from '../support/sandbox.js';
import { Transcript } from '../support/transcript.js';
import { open } from './support.js';

const HOOKS = `hooks:
  no-deploy: { use: gate, with: { block: { command: ^deploy }, reason: Ask first. } }
  hint: { on: UserPromptSubmit, run: echo Twelve bytes, record: true }
`;

function block(box, session, command) {
  const { path } = new Transcript(box, session).call(bash(command), { id: session });
  box.fire('PreToolUse', { ...bash(command), session_id: session, tool_use_id: session, transcript_path: path });
}

test.each([
  [80, 24],
  [160, 50],
])(
  'at %ix%i, Sessions opens on the newest block and follows the ledger, and Hooks has the costs',
  async (width, height) => {
    const box = sandbox().apply(HOOKS);
    block(box, 'older', `deploy \x1b[2Jold\n${'line\n'.repeat(5000)}`);
    box.fire('UserPromptSubmit', { prompt: 'Go.', session_id: 'newer' });
    block(box, 'newer', 'deploy --password=hunter2hunter2');

    const terminal = await open(box, { width, height });
    const screen = await terminal.press('5').shows(/call +Bash {2}deploy --password=<secret>/);
    expect(screen).toMatch(/newer.*UserPromptSubmit +~3 tokens.*› \S+ PreToolUse Bash +no-deploy blocked.*older/s);
    expect(screen).toMatch(/reason .*Ask first\..*declared +\.hookctl\/baseline\.yaml:2/s);
    await terminal.press('k').shows(/hint +~3 tokens +[\d.]+ m?s ok/);
    await terminal.press(']').shows(/deploy \S+\[2Jold/);

    block(box, 'newest', 'deploy again');
    await terminal.shows('4 of 4');
    await terminal.press('g').shows('deploy again');
    await terminal.press('2').shows(/UserPromptSubmit {2}adds [\d.]+ m?s to a turn.*\n.*hint +~3 tok/);
  },
);

test("the filter finds a blocked call's text", async () => {
  const box = sandbox().apply(HOOKS);
  block(box, 'older', 'deploy zebra');
  block(box, 'newer', 'deploy giraffe');
  const terminal = await open(box, { width: 160, height: 50 });
  await terminal.press('5').shows('deploy giraffe');
  expect(await terminal.press(...'/zebra').shows('deploy zebra')).not.toContain('newer');
});

test('a session is shown by its name or its first prompt, in the UI and where the CLI asks for one', async () => {
  const box = sandbox().apply(HOOKS);
  const prompt = `Fix the \x1b[2J login with --password=hunter2hunter2\n${'and more '.repeat(100_000)}`;
  new Transcript(box, 'id-1').prompt('<command-name>/clear</command-name>').prompt(prompt).prompt('Thanks.');
  new Transcript(box, 'id-2').prompt('Unseen.').raw('{"type":"custom-title","customTitle":"請求書"}\n');
  for (const id of ['id-1', 'id-2', 'id-3']) {
    box.fire('SessionStart', { session_id: id, transcript_path: new Transcript(box, id).path });
    block(box, id, 'deploy');
  }
  const title = 'Fix the \\x1b[2J login with --password=<secret> and more';
  const screen = await (await open(box, { height: 40 })).press('5').shows(title);
  expect(screen).toMatch(/Session id-3 [\s\S]*請求書 +\S+ +id-2[\s\S]*Fix the .* id-1/);

  for (const args of [['why', '--session', 'id'], ['list', '--session', 'id'], ['handoff']]) {
    const { stderr } = box.hookctl(...args);
    expect(stderr).toContain(title);
    expect(stderr).toMatch(/id-2 {2}claude.*請求書/);
  }
  expect(JSON.stringify(box.snapshot('~/.local'))).not.toContain('login with');
});

test('a direct hook is shown as run by the client, and Sessions says why it has nothing', async () => {
  const terminal = await open(sandbox().apply('hooks: { plain: { on: SessionStart, run: "true" } }'), { width: 160 });
  await terminal.press('2').shows(/plain +direct/);
  await terminal.shows(/Run by +the client.*Last run +never/s);
  await terminal.press('5').shows(/does not record every run.*record:[\s│]+true/s);
});
