import { expect, test } from 'vitest';
import { traceShell } from '../../src/shell/trace.ts';
import { UNKNOWN } from '../../src/shell/values.ts';

const VARIABLES = { repository: '/project', get: (name) => (name === 'GIVEN' ? 'given' : undefined) };
const usesIn = (code) => traceShell(code, VARIABLES).calls.filter(({ values }) => values[0] === 'use');

test.each([
  ['a=1; a=2; use $a', '2'],
  ['a=1; (a=2); a=3 env; echo | a=4; use $a', '1'],
  ['a=1; if x; then a=2; use $a; fi', '2'],
  ['a=1; if x; then a=2; else use $a; fi', '1'],
  ['a=1; f() { local a=2; }; f; use $a', '1'],
  ['f() { a=2; }; f; use $a', '2'],
  ['a=1; if x; then a=2; fi; use $a', UNKNOWN],
  ['a=1; x || a=2; use $a', UNKNOWN],
  ['x && GIVEN=2; use $GIVEN', UNKNOWN],
  ['a=1; x && read a; use $a', UNKNOWN],
  ['a=1; while x; do use $a; a=2; done', UNKNOWN],
  ['f() { a=2; }; g() { f; }; a=1; g; use $a', UNKNOWN],
  ['for a in 1 2; do use $a; done', UNKNOWN],
])('in %j the one call gets %j', (code, value) => {
  expect(usesIn(code).map(({ values }) => values[1])).toEqual([value]);
});

test.each([
  ['cd a; (cd b); f() { cd c; }; use', 'a'],
  ['pushd a; popd; use', '.'],
  ['cd a; cd b; cd -; use', 'a'],
  ['cd; use', UNKNOWN],
])('in %j it runs in %j', (code, folder) => {
  expect(usesIn(code).map((call) => call.folder)).toEqual([folder]);
});
