import { expect, test } from 'vitest';
import { moveMember } from '../../src/formats/yaml-move.js';

const [A, B, C] = [
  '  # About a.\n  a: 1 # one\n',
  '  b:\n    run: |\n      x\n\n      y\n    # inside b\n',
  '  c: [3]\n',
];
const spaced = (...members) => `hooks:\n${members.join('\n')}\n# The rest.\nother: 1\n`;

test.each([
  ['up, among empty lines', spaced(A, B, C), 'c', 'a', spaced(C, A, B)],
  ['down, among empty lines', spaced(A, B, C), 'a', 'c', spaced(B, C, A)],
  ['with the comment inside it', `hooks:\n${A}${B}${C}`, 'b', 'a', `hooks:\n${B}${A}${C}`],
  ['with CRLF and no last line end', 'hooks:\r\n  a: 1\r\n  b: 2', 'b', 'a', 'hooks:\r\n  b: 2\r\n  a: 1'],
  ['on one line', 'hooks: { a: 1, b: { c: 2 } }\n', 'a', 'b', 'hooks: { b: { c: 2 }, a: 1 }\n'],
  ['in JSON', '{"hooks": {\n\t"a": 1,\n\t"2": 2\n}}\n', '2', 'a', '{"hooks": {\n\t"2": 2,\n\t"a": 1\n}}\n'],
  ['nowhere, if the other is not in this file', `hooks:\n${A}${C}`, 'c', 'z', `hooks:\n${A}${C}`],
])('a member moves %s', (_name, text, key, past, wanted) => {
  expect(moveMember(text, ['hooks'], key, past)).toBe(wanted);
});
