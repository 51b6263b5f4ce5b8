import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Document, parse, parseDocument, visit } from 'yaml';
import { editBaseline, insertHook } from '../../src/baseline/edit.ts';
import { valueAt, withValue } from '../../src/support/json.ts';
import { editedMaps, SEEDED } from '../support/arbitrary.js';

const yaml = (text) => ({ file: 'baseline.yaml', text });
const json = (text) => ({ file: 'baseline.json', text });
const setValue = (draft, path, value) => editBaseline(draft, (root) => withValue(root, path, value));
const removeValue = (draft, path) => setValue(draft, path, undefined);
const appendItem = (draft, path, item) =>
  editBaseline(draft, (root) => withValue(root, path, [...(valueAt(root, path) ?? []), item]));
const STOP = { on: 'Stop', run: 'new.sh' };

const BASELINE = `# Ours.
version:   1

clients:
    claude:   # the only one
        settings:
            model: "opus"    # costly
            permissions: {deny: [ 'a',   'b' ]}
            list:
            - one   # first
            # about two
            - two

hooks:
    # Says hello.
    first:
        on:  Stop
        run: |
            echo hello
        # timeout: 5

    second: { on: Stop,   run: b.sh }
# The end.
`;
const SETTINGS = ['clients', 'claude', 'settings'];

describe.each([
  ['LF', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('a YAML baseline with %s changes only where it must', (_name, ends) => {
  test.each([
    [
      'a scalar keeps its quotes and comment',
      (draft) => setValue(draft, [...SETTINGS, 'model'], 'haiku'),
      '"opus"',
      '"haiku"',
    ],
    [
      'a new key is indented like the file',
      (draft) => setValue(draft, [...SETTINGS, 'env', 'A'], '1'),
      '- two\n',
      "- two\n            env:\n                A: '1'\n",
    ],
    ['a key goes with its line', (draft) => removeValue(draft, [...SETTINGS, 'model']), /.*"opus".*\n/, ''],
    [
      'a flow list grows',
      (draft) => appendItem(draft, [...SETTINGS, 'permissions', 'deny'], 'c'),
      "'b' ]",
      "'b', 'c' ]",
    ],
    ['a flow map grows', (draft) => appendItem(draft, [...SETTINGS, 'permissions', 'ask'], 'c'), ']}', '], ask: [c]}'],
    [
      'a block list grows',
      (draft) => appendItem(draft, [...SETTINGS, 'list'], 'x: y'),
      '- two\n',
      "- two\n            - 'x: y'\n",
    ],
    ['a block list shrinks', (draft) => setValue(draft, [...SETTINGS, 'list'], ['one']), /.*- two\n/, ''],
    [
      'a hook goes above the comment of the next',
      (draft) => insertHook(draft, 'new', STOP, 'first'),
      'hooks:\n',
      'hooks:\n    new: { on: Stop, run: new.sh }\n\n',
    ],
    [
      'a hook goes last',
      (draft) => insertHook(draft, 'new', STOP),
      '# The end',
      '\n    new: { on: Stop, run: new.sh }\n# The end',
    ],
  ])('%s', (_title, edit, from, to) => {
    expect(edit(yaml(ends(BASELINE))).text).toBe(ends(BASELINE.replace(from, to)));
  });
});

test.each([
  ['hooks:\n', 'hooks:\n  new:\n    on: Stop\n    run: new.sh\n'],
  ['hooks: {} # none\nclear: x', 'hooks: # none\n  new:\n    on: Stop\n    run: new.sh\nclear: x'],
  ['hooks: ~\n', 'hooks:\n  new:\n    on: Stop\n    run: new.sh\n'],
  ['hooks: # none\n  # old: x\n', 'hooks: # none\n  # old: x\n  new:\n    on: Stop\n    run: new.sh\n'],
  ['version: 3', 'version: 3\nhooks:\n  new:\n    on: Stop\n    run: new.sh'],
  ['{ version: 3 }\n', '{ version: 3, hooks: { new: { on: Stop, run: new.sh } } }\n'],
])('a hook is added to the empty or missing section of %j', (before, after) => {
  expect(insertHook(yaml(before), 'new', STOP).text).toBe(after);
});

test('a JSON baseline stays JSON, with its tabs and its order', () => {
  const before = '{\n\t"hooks": {\n\t\t"b": {"on": "Stop"},\n\t\t"2": false\n\t}\n}\n';
  expect(insertHook(json(before), 'new', STOP, '2').text).toBe(
    before.replace('\t\t"2"', '\t\t"new": {\n\t\t\t"on": "Stop",\n\t\t\t"run": "new.sh"\n\t\t},\n\t\t"2"'),
  );
});

test('a value behind an alias or a merge key is overridden, and the original stays', () => {
  const before = 'a: &shared\n  x: 1\nb: *shared\nc:\n  <<: *shared\n';
  expect(setValue(yaml(before), ['b', 'x'], 2).text).toBe(before.replace('b: *shared', 'b:\n  x: 2'));
  expect(setValue(yaml(before), ['c', 'x'], 2).text).toBe(`${before}  x: 2\n`);
});

test('an edit that an alias would spread is refused', () => {
  expect(() => setValue(yaml('a: &shared\n  x: 1\nb: *shared\n'), ['a', 'x'], 2)).toThrow(/alias.*by hand/);
});

test('an id that is taken is refused', () => {
  expect(() => insertHook(yaml(BASELINE), 'first', STOP)).toThrow('hooks.first already');
});

/** The value as people write YAML: any mix of flow and block, quotes and comments. */
function styled(value, { choices, crlf, ...options }) {
  const document = new Document(value, { aliasDuplicateObjects: false });
  let turn = 0;
  const next = () => choices[turn++ % choices.length];
  visit(document, {
    Collection(_key, node, path) {
      node.flow = path.length > 1 && next() % 3 === 0;
    },
    Scalar(key, node) {
      if (key === 'key' && next() % 4 === 0) node.commentBefore = ' above';
      if (key !== 'key' && next() % 4 === 0) node.comment = ' beside';
      if (typeof node.value === 'string') node.type = [undefined, 'QUOTE_DOUBLE', 'QUOTE_SINGLE'][next() % 3];
    },
  });
  const text = document.toString(options);
  return crlf ? text.replaceAll('\n', '\r\n') : text;
}

const styles = fc.record({
  choices: fc.array(fc.nat(11), { minLength: 5, maxLength: 20 }),
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 30),
  crlf: fc.boolean(),
});

test('any edit of any YAML reads back, and leaves the lines around it alone', () => {
  fc.assert(
    fc.property(editedMaps(), styles, ({ before, after }, style) => {
      const wrap = (middle) => ({ head: { x: [1, 'y'] }, middle, tail: { z: 'end' } });
      const text = styled(wrap(before), style);
      // The yaml package misprints a few mixes of comments and empty values.
      fc.pre(parseDocument(text).errors.length === 0);
      const edited = editBaseline(yaml(text), () => wrap(after)).text;

      expect(parse(edited)).toEqual(wrap(after));
      const outside = (whole) => whole.replace(/^(["']?middle["']?:)[\s\S]*^(?=["']?tail)/m, '$1');
      expect(outside(edited)).toBe(outside(text));
      expect(edited.replaceAll('\r\n', '').includes(style.crlf ? '\n' : '\r')).toBe(false);
    }),
    SEEDED,
  );
});
