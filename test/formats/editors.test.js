import { stringify as printToml } from '@decimalturn/toml-patch';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../src/formats/format.ts';
import { plainText, readBlock, withBlock } from '../../src/formats/text-block.ts';
import { text as anyText, editedMaps, SEEDED } from '../support/arbitrary.js';

const check = (...args) => fc.assert(fc.property(...args), SEEDED);
const withEnds = (text, crlf) => (crlf ? text.replaceAll('\n', '\r\n') : text);
const hasOnlyEnds = (text, crlf) => !text.replaceAll('\r\n', crlf ? '' : '\r').includes(crlf ? '\n' : '\r');

/** JSON in any layout: each gap between two tokens is the next of `gaps`. Comments are numbered. */
function layOut(value, gaps) {
  let turn = 0;
  const gap = () => gaps[turn++ % gaps.length].replace('N', `note-${turn}-`);
  const print = (part) => {
    if (typeof part !== 'object' || part === null) return JSON.stringify(part);
    const members = Object.entries(part).map(
      ([key, inner]) => `${gap()}${Array.isArray(part) ? '' : `${JSON.stringify(key)}: `}${print(inner)}${gap()}`,
    );
    return Array.isArray(part) ? `[${members.join(',') || gap()}]` : `{${members.join(',') || gap()}}`;
  };
  return `${print(value)}\n`;
}

const SPACES = ['', ' ', '\n', '\n  ', '\n\t', '\n\n    '];
const gapsOf = (choices) => fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 12 });

describe.each([
  ['json', SPACES],
  ['jsonc', [...SPACES, ' // N\n', '\n  // N, and more\n  ', ' /* N */ ', '/* N\n */']],
])('the %s editor', (name, choices) => {
  const { parse, patch } = FORMATS[name];

  test('gives the value that was meant, leaves its neighbours byte for byte, and is idle without a change', () => {
    check(editedMaps(), gapsOf(choices), fc.boolean(), ({ before, after }, gaps, crlf) => {
      const wrap = (middle) => ({ head: [1, { x: 'y' }], middle, tail: { z: [] } });
      const text = withEnds(layOut(wrap(before), gaps), crlf);
      const edited = patch(text, wrap(after));

      expect(parse(edited, 'file')).toEqual(wrap(after));
      expect(patch(text, wrap(before))).toBe(text);
      expect(edited.slice(0, edited.indexOf('"middle"'))).toBe(text.slice(0, text.indexOf('"middle"')));
      expect(edited.slice(edited.lastIndexOf('"tail"'))).toBe(text.slice(text.lastIndexOf('"tail"')));
      expect(hasOnlyEnds(edited, crlf)).toBe(true);
    });
  });
});

test('a comment outlives the keys and items around it', () => {
  const flat = fc.dictionary(fc.constantFrom(...'abcde'), fc.integer(), { noNullPrototype: true });
  const either = fc.oneof(fc.tuple(flat, flat), fc.tuple(fc.array(fc.nat(4)), fc.array(fc.nat(4))));
  check(either, gapsOf(['', ' ', '\n', ' // N\n', '\n// N\n', '/* N */']), ([before, after], gaps) => {
    const text = layOut({ part: before }, gaps);
    const notes = (whole) => (whole.match(/note-\d+-/g) ?? []).sort();
    expect(notes(FORMATS.jsonc.patch(text, { part: after }))).toEqual(notes(text));
  });
});

describe('the TOML editor', () => {
  const { parse, patch } = FORMATS.toml;
  const HEAD =
    "# Mine.\nratio   = 1.0 # exact\nbig = 9007199254740993\nwhen = 1979-05-27T07:32:00Z\nword = 'literal'\n";

  test('gives the value that was meant, and leaves the lines above and the table below as they were', () => {
    check(editedMaps({ nulls: false }), fc.boolean(), ({ before, after }, crlf) => {
      const tail = '\n# Also mine.\n[tail]\nz   = [ 1,2 ]\n';
      const text = withEnds(`${HEAD}\n${printToml({ middle: before })}${tail}`, crlf);
      const old = parse(text, 'file');
      const edited = patch(text, { ...old, middle: after });

      expect(parse(edited, 'file')).toEqual({ ...old, middle: after });
      expect(patch(text, old)).toBe(text);
      for (const part of [HEAD, tail.trim()]) expect(edited).toContain(withEnds(part, crlf));
      expect(hasOnlyEnds(edited, crlf)).toBe(true);
    });
  });

  test("adds a key above the next table's comment", () => {
    const text = 'a = 1\n\n# About b.\n[b]\nc = 2\n';
    expect(patch(text, { a: 1, d: 3, b: { c: 2 } })).toBe(text.replace('\n\n', '\nd = 3\n\n'));
  });

  test('writes any value into an empty file', () => {
    check(editedMaps({ nulls: false }), ({ after }) => {
      expect(parse(patch('', after), 'file')).toEqual(after);
    });
  });
});

test('a text block reads back, replaces itself, and goes without a trace', () => {
  const prose = fc.array(anyText, { maxLength: 5 }).map((lines) => lines.map((line) => `${line}\n`).join(''));
  const names = fc.constantFrom('a.md', 'a.ts', 'a.css', 'a.sql', '.gitignore');
  check(prose, prose, prose, anyText, names, fc.boolean(), (above, below, first, second, file, crlf) => {
    const [head, tail] = [above, below].map((part) => withEnds(part, crlf));
    const added = withBlock(head, first, file);
    expect(readBlock(added, file)).toBe(first);
    expect(withBlock(added, first, file)).toBe(added);
    expect(withBlock(added, undefined, file)).toBe(head);

    const replaced = withBlock(added + tail, second, file);
    expect(readBlock(replaced, file)).toBe(plainText(second));
    expect([replaced.startsWith(head), replaced.endsWith(tail)]).toEqual([true, true]);
  });
});
