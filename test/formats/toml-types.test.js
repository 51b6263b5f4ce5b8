import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

const FILE = '.codex/config.toml';
const LINES = [
  'day = 1979-05-27',
  'moment = 1979-05-27T07:32:00-07:00',
  'time = 07:32:00',
  'quoted = "1979-05-27"',
  'ratio = 1.0',
  'whole = 1',
  'list = [ 2.0, 3 ]',
  'huge = 9223372036854775807',
  'endless = inf',
];
const TYPED = `${LINES.join('\n')}\n`;

test.each([
  ['removed', 'other = true\n'],
  [
    'changed',
    TYPED.replace(/1979/g, '2001')
      .replace(/= 1\b(\.0)?/g, '= 7$1')
      .replace('2.0', '2.5'),
  ],
])('apply restores a value that was %s with its type', (_, edited) => {
  const box = sandbox({ [FILE]: TYPED });
  box.must('init');
  box.write({ [FILE]: edited }).must('apply');
  expect(box.lines(FILE)).toEqual(expect.arrayContaining(LINES));
});

test('undo does so too, in a file that was edited since', () => {
  const box = sandbox({ [FILE]: TYPED }).apply('clients: { codex: { mode: replace } }\n');
  box.write({ [FILE]: `later = true\n${box.read(FILE)}` }).must('undo');
  expect(box.lines(FILE)).toEqual(expect.arrayContaining([...LINES, 'later = true']));
});

test("a baseline's 1.0 is written as a float", () => {
  const box = sandbox().apply('files: { a.toml: { settings: { a: 1.0, b: 1, c: [2.0] }, pins: { d.e: 3.0 } } }\n');
  expect(box.lines('a.toml')).toEqual(['a = 1.0', 'b = 1', 'c = [ 2.0 ]', '[d]', 'e = 3.0']);
});
