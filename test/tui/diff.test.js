import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { addHook, changedKeys, changes, setLive, stopOrder, TEAM, team } from '../support/drift.js';
import { BASELINE, SETTINGS } from '../support/sandbox.js';
import { until } from '../support/tmux.js';
import { drifted, expectRestored, inverse, open, write } from './support.js';

test('promote one change, restore another, see both before they are written, and quit', async () => {
  const box = drifted();
  const before = box.snapshot();
  const terminal = await open(box);
  expect(await terminal.shows(/› +~ model +opus → haiku +pin edited live/)).toMatch(/- "opus" +│ \+ "haiku"/);

  await terminal.press('r').shows('+ "very concise"');
  expect(await terminal.styled()).toMatch(inverse('very'));
  await terminal.press('p').shows('2 marked');
  const review = await terminal.press('Enter').shows('Write 3 files?');
  expect(review).toMatch(/\+ +outputStyle: {3}"very concise" {3}# agreed in March[\s\S]*\+ +"model": "opus"/);
  await terminal.press('n').shows('p promote');
  expect(box.snapshot()).toEqual(before);

  await terminal.press('Enter', 'y').shows('Promoted 1 change. Restored 1 change.');
  expect(box.read(BASELINE)).toBe(TEAM.replace('"concise"', '"very concise"'));
  expect(box.json(SETTINGS)).toMatchObject({ model: 'opus', outputStyle: 'very concise', language: 'fr' });
  expect(changedKeys(box)).toEqual(['language']);
  expect(await expectRestored(terminal.press('q'), 0)).toContain('`hookctl undo 2` takes that back');
});

test('a foreign hook is placed in its chain', async () => {
  const box = addHook(team(), 'Stop', 'echo new >> order.log');
  const terminal = await open(box);
  await terminal.press('p').shows(/1\. first.*\n.*2\. last.*\n.*3\. +write-order/);
  await terminal.press('k').shows(/1\. first.*\n.*2\. +write-order.*\n.*3\. last/);
  await terminal.press('Enter', 'Enter').shows('y write');
  await terminal.press('y').shows('The live files agree with the baseline');
  expect(stopOrder(box)).toEqual(['first', 'new', 'last']);
});

test('History promotes what a start reset, and Hooks and Doctor show the session and its faults', async () => {
  const box = setLive(
    team().apply(`${TEAM}  dead: { on: Stop, run: exit 0, expect: { file: dead.log, within: 1 } }\n`),
    { model: 'haiku' },
  );
  box.fire('SessionStart');
  const terminal = await open(box);
  await terminal.press('Tab').shows(/─╮\n│ +● Stop.*\n.*1 first +never/);
  box.fire('Stop');
  await terminal.shows(/1 first .* ms ok.*\n.*2 last .*\n.*3 dead .* no output/);
  await terminal.press('Tab').shows(/output-missing[\s\S]*Fix/);
  await terminal.press('Tab').shows(/session start · backup 3.*\n.*model +opus → haiku/);
  await terminal.press('r').shows('This was reset already');
  await terminal.press('p', 'Enter').shows('y write');
  await terminal.press('y').shows('in the baseline');
  expect([box.json(SETTINGS).model, changes(box)]).toEqual(['haiku', []]);
  await terminal.press('BTab', '?').shows('Mark to promote');
});

test('it follows the files, and drops a mark whose change has changed', async () => {
  const box = drifted();
  const terminal = await open(box);
  await terminal.press('p', 'p').shows('2 marked');
  setLive(box, { model: 'sonnet' });
  expect(await terminal.shows('opus → sonnet')).toMatch(/1 marked[\s\S]*Took off 1 mark/);
  box.write({ [BASELINE]: Buffer.from('hooks: [') });
  await terminal.shows('baseline.yaml:1:9: not valid YAML');
  box.write({ [BASELINE]: `${TEAM.replace('Read(./.env)', 'Read(./key)')}protect: false\n` });
  await terminal.shows(/Read\(\.\/key\) +baseline changed/);
  expect(await expectRestored(terminal.press('q'), 0)).toContain('Left 1 mark unwritten');
});

test('it does not write over a change that it has not shown', async () => {
  const box = drifted();
  const terminal = await open(box);
  await terminal.press('r', 'Enter').shows('y write');
  // Stopped, it cannot notice the edit before the key that is waiting for it.
  const pid = Number(box.read('~/pid'));
  process.kill(pid, 'SIGSTOP');
  const edited = setLive(box, { language: 'de' }).snapshot();
  terminal.press('y');
  process.kill(pid, 'SIGCONT');
  await terminal.shows(/language +de[\s\S]*nothing was written/);
  expect(box.snapshot()).toEqual(edited);
});

test('every line fits at each size, with wide characters, control characters and secrets in the values', async () => {
  const language = `日本語😀${'漢字'.repeat(60)}\x1b]2;stolen\x07\x1b[2J`;
  const box = setLive(team(), { 'a\x1b[31m鍵': language, env: { API_TOKEN: 'hunter2hunter2' } });
  const terminal = await open(box);
  for (const [width, height, layout] of [
    [80, 24, /Baseline +│ Live/],
    [160, 50, /╮╭/],
    [57, 30, /Baseline +│\n.*absent.*\n│ Live/],
  ]) {
    terminal.resize(width, height);
    const fits = (lines) =>
      lines.length === height && lines.slice(1, -1).every((line) => stringWidth(line) === width && /[│╮╯]$/.test(line));
    await until(() => fits(terminal.screen().trimEnd().split('\n')), terminal.screen);
    expect(await terminal.shows(layout)).toContain('a\\x1b[31m鍵');
  }
  expect(terminal.flag('pane_title')).not.toContain('stolen');
  terminal.resize(20, 5);
  await terminal.shows('hookctl needs');
  terminal.resize(80, 24);
  await terminal.shows('q quit');
  expect(await terminal.press('j').shows('+ "<secret>"')).not.toContain('hunter2');
  expect(await terminal.press('p', 'Enter').shows('API_TOKEN: <secret>')).toContain('seems to hold a secret');
});

test('without colour, and with CI set, changed words still stand out', async () => {
  const terminal = await open(drifted(), { env: { NO_COLOR: '1', CI: 'true' } });
  await terminal.press('j').shows('+ "very concise"');
  expect(await terminal.styled()).toMatch(inverse('very'));
  expect(await terminal.styled()).not.toMatch(/\[(\d+;)*[349][0-7]m/);
});

test('a thousand changes can be filtered, marked and written', async () => {
  const env = Object.fromEntries(
    Array.from({ length: 1000 }, (_, index) => [`V${String(index).padStart(3, '0')}`, 'x']),
  );
  const box = setLive(team(), { env });
  const terminal = await open(box);
  expect(await terminal.press('G').shows('1000 of 1000')).toMatch(/settings\.json[\s\S]*› +\+ env\.V999/);
  await terminal.type('/v12').press('Enter').shows('1 of 10 ');
  await terminal.press('P', 'Escape').shows('of 1000');
  await terminal.press('Enter').shows('Promotes 10 changes.');
  await terminal.press('y').shows('of 990');
  box.write({ [BASELINE]: box.read(BASELINE).replace('  claude:\n', '  claude:\n    mode: replace\n') });
  await terminal.shows('Drift 990');
  await terminal.press('R', 'Enter').shows('Restores 990');
  await terminal.press('y').shows('The live files agree');
  expect(Object.keys(box.json(SETTINGS).env)).toEqual(Object.keys(env).slice(120, 130));
});

test('Drift counts, and R marks, only what apply would reset', async () => {
  const box = addHook(team(), 'Stop', 'echo mine').edit(SETTINGS, (settings) => {
    settings.enabledPlugins = { 'memo@shop': true };
    settings.permissions.deny.push('Read(./key)');
  });
  const own = box.json(SETTINGS);
  expect(box.must('diff').stderr).toMatch(
    /^The live files agree with all .*\n`hookctl apply` leaves the 3 differences/,
  );
  const terminal = await open(box);
  expect(await terminal.shows('not drift: apply leaves these')).toMatch(/Drift {2}Hooks/);
  await terminal.press('R').shows('Marked 0 changes. Left 3');

  setLive(box, { outputStyle: 'wordy' });
  expect(box.must('diff').stderr).toContain('`hookctl apply` would reset 1 change,');
  await terminal.shows(/Drift 1 [\s\S]*outputStyle[\s\S]*not drift/);
  await terminal.press('R').shows('1 marked');
  await write(terminal);
  expect(box.json(SETTINGS)).toEqual(own);
});

test.each([
  ['Ctrl-C', (terminal) => terminal.press('C-c'), 0],
  ['SIGTERM', (_terminal, pid) => process.kill(pid, 'SIGTERM'), 143],
])('%s restores the terminal and writes nothing', async (_name, end, code) => {
  const box = drifted();
  const before = box.snapshot();
  const terminal = await open(box);
  await terminal.press('r', 'Enter').shows('y write');
  end(terminal, Number(box.read('~/pid')));
  await expectRestored(terminal, code);
  expect(box.snapshot()).toEqual(before);
});

test('Ctrl-Z gives the shell its terminal, and fg takes it back', async () => {
  const terminal = await open(drifted());
  await terminal.press('C-z').shows('Stopped');
  expect(terminal.flag('alternate_on')).toBe('0');
  await terminal.type('fg').press('Enter').shows('q quit');
  await terminal.press('j').shows('2 of 3');
  await expectRestored(terminal.press('q'), 0);
});
