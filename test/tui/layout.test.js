import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { setLive, TEAM, team } from '../support/drift.js';
import { REPOSITORY, sandbox } from '../support/sandbox.js';
import { drifted, open } from './support.js';

/** A project whose live NOTES.md has this text in place of its template's. */
function withNotes(template, live, hooks = '') {
  const box = sandbox({ '.hookctl/notes.md': template });
  box.apply(`${TEAM}${hooks}files:\n  NOTES.md: { template: .hookctl/notes.md, mode: replace }\n`);
  return box.write({ 'NOTES.md': live });
}

const bodyOf = (screen) => screen.split('\n').filter((line) => /^[│╭╰]/.test(line));

test('paging through a long review shows every word once, however its lines wrap', async () => {
  const lines = Array.from({ length: 40 }, (_, line) => Array.from({ length: line % 23 }, (_, at) => `w${line}_${at}`));
  const live = lines.map((words) => `${words.join(' ')}\n`).join('');
  const terminal = await open(withNotes('old\n', live), { width: 50, height: 30 });
  const [, total] = /lines 1-26 of (\d+)/.exec(await terminal.press('r', 'Enter').shows('lines 1-26 of'));
  const rows = [];
  for (let page = 0; rows.length < total; page++) {
    const top = Math.min(page * 25, total - 26);
    const screen = await terminal.shows(`lines ${top + 1}-${top + 26} of ${total} `);
    rows.splice(top, 26, ...bodyOf(screen).slice(1, -1));
    terminal.press('NPage');
  }
  expect(rows.join().match(/w\d+_\d+/g)).toEqual(lines.flat());
  expect(rows.filter((row) => /^│ +w/.test(row)).map((row) => row.indexOf('w'))).toSatisfy((indents) =>
    indents.every((indent) => indent === 8),
  );
  expect(rows.at(-1)).toContain('+ old');
});

test('long details scroll to their end and no further, so one step back shows', async () => {
  const live = Array.from({ length: 30 }, (_, line) => `line ${line}\n`).join('');
  const terminal = await open(withNotes('old\n', live));
  await terminal.shows('lines 1-16 of 36');
  expect(await terminal.type('J'.repeat(12)).shows('lines 21-36 of 36')).toMatch(/line 29[\s\S]*r {2}Writes/);
  expect(await terminal.type('JJJK').shows('lines 18-33 of 36')).toMatch(/─╮\n.*\+ line 14 /);
});

test('a changed word keeps its colour and its highlight on every row that it wraps to', async () => {
  const terminal = await open(setLive(team(), { outputStyle: 'z'.repeat(90) }));
  const rows = (await terminal.styled()).split('\n').filter((row) => /z{10}/.test(row) && !row.includes('›'));
  expect(rows).toHaveLength(3);
  for (const row of rows.slice(1)) expect(row).toMatch(/\[7m.\[32mz{10}/);
});

test("a file's colours and links are shown as text in every view, and invisible characters move no border", async () => {
  const odd = '\x1b[45mpink \x1b]8;;file:///x\x07link';
  const hook = `  odd: { on: Stop, run: ${JSON.stringify(`./${odd}`)} }\n`;
  const terminal = await open(withNotes('old\n', `${odd}\nzero\u200bwidth\n`, hook), { width: 120, height: 30 });
  const expectText = async (wanted) => {
    const screen = await terminal.shows(wanted);
    expect(screen).toContain('\\x1b[45mpink \\x1b]8;;file:///x\\x07link');
    expect(await terminal.styled()).not.toContain('\x1b[45m');
    expect(new Set(bodyOf(screen).map((row) => stringWidth(row)))).toEqual(new Set([120]));
  };
  await expectText('zerowidth');
  terminal.press('r', 'Enter');
  await expectText('y write');
  terminal.press('y', '4');
  await expectText('What was replaced');
  terminal.type('2/odd').press('Enter', 'G');
  await expectText('Runs');
});

test('a label and a title that are cut short in a wide character move no border', async () => {
  const terminal = await open(setLive(team(), { ['鍵'.repeat(60)]: 1 }));
  for (const width of [61, 62]) {
    terminal.resize(width, 24);
    const rows = bodyOf(await terminal.shows(new RegExp(`^╰.{${width - 2}}╯$`, 'm')));
    expect(rows.filter((row) => stringWidth(row) !== width || !/[│╮╯]$/.test(row))).toEqual([]);
  }
});

test("only one component uses Ink's own Text, which lets escape sequences through", () => {
  const folder = join(REPOSITORY, 'src/tui');
  const sources = readdirSync(folder, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const importsText = (name) => /\bText\b[^;]*from 'ink'/.test(readFileSync(join(folder, name), 'utf8'));
  expect(sources.filter(importsText)).toEqual(['components/text.tsx']);
});

test('in the smallest window, the tabs and the keys to get out come before all else', async () => {
  const terminal = await open(drifted(), { width: 40, height: 12 });
  const rows = (await terminal.shows('History')).trimEnd().split('\n');
  expect(rows[0]).toMatch(/^ Drift 2 Hooks Doctor( \d)? History Sessions$/);
  expect(rows.at(-1)).toBe(' p promote  r restore    ? help  q quit');
  expect(rows).toHaveLength(12);
});
