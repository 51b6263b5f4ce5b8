// A finding names the line and the cause that its reader has to change, and tells nothing that the hook's code does not.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readContext } from '../../../src/doctor/context.ts';
import { dormantFindings } from '../../../src/doctor/dormant.ts';
import { guardGap } from '../../../src/doctor/rules/guard-gap.ts';
import { guardOverreach } from '../../../src/doctor/rules/guard-overreach.ts';
import { inputMisread } from '../../../src/doctor/rules/input-misread.ts';
import { projectScope } from '../../../src/store/scope.ts';
import { withEnvironment } from '../../../src/support/environment.ts';
import { runTool } from '../../../src/support/tools.ts';
import { hooksOf, SETTINGS, sandbox } from '../../support/sandbox.js';

const inProject = (box, work) =>
  withEnvironment({ env: box.env, cwd: box.root }, async () =>
    work({ ...(await readContext(projectScope(box.root))), skipped: [] }),
  );
const guardFindings = (box) =>
  inProject(box, (context) => [...guardGap.check(context), ...guardOverreach.check(context)]);
/** The given lines start at line 2. */
const guard = (lines, files) =>
  sandbox({
    [SETTINGS]: hooksOf({ PreToolUse: ['bash a.sh'] }, 'Bash'),
    'a.sh': ['input=$(cat); c=$(jq -r .tool_input.command <<<"$input")', ...lines, 'exit 0\n'].join('\n'),
    ...files,
  });
const has = (pattern, text = '$c') => `grep -qE -e '${pattern}' <<<"${text}"`;

describe('the line and the cause', () => {
  test.each([
    [
      'an anchor before the deciding test',
      2,
      /after &&/,
      [`${has('^git ')} || exit 0`, `${has('push.* main( |$)')} && exit 2`],
    ],
    ['an exception', 3, /exception/, [`if ${has('\\.env')}; then`, `${has('\\.env\\.example')} ||`, 'exit 2; fi']],
    [
      'a pattern that is part of the next in its list',
      3,
      /any order/,
      ['list=(', '"rm -rf /"', '"rm -rf /*")', 'for p in "${list[@]}"; do grep -qF "$p" <<<"$c" && exit 2; done'],
    ],
  ])('%s', async (_, line, fix, lines) => {
    expect(await guardFindings(guard(lines))).toContainEqual(
      expect.objectContaining({ line, fix: expect.stringMatching(fix) }),
    );
  });

  test('a guard that parses its input is not told to', async () => {
    const found = await guardFindings(guard([`${has('^git ')} && ${has('push.* main( |$)')} && exit 2`]));
    expect(found.map(({ fix }) => fix).join()).not.toContain('JSON');
  });

  test('a spelling that only the JSON hides is put down to the JSON', async () => {
    const found = await guardFindings(guard([`${has('git push[^&]* (-f|--force)( |$)', '$input')} && exit 2`]));
    expect(found.map(({ fix }) => fix)).toEqual([expect.stringContaining('out of the JSON')]);
  });

  test('what a list of allowed folders leaves out is no lookalike', async () => {
    const found = await guardFindings(
      guard([`${has('rm -rf')} && ! ${has('rm -rf (tmp|build|cache)(/|$)')} && exit 2`]),
    );
    expect(found.map(({ message }) => message).join()).not.toContain('harmless');
  });

  test('a harmless call is named once', async () => {
    const found = await guardFindings(guard([`${has('git push .*-[a-z]*f[a-z]* .*main( |$)')} && exit 2`]));
    const calls = found.flatMap(({ message }) => /harmless `(.*)`/.exec(message)?.[1] ?? []);
    expect(calls.length).toBeGreaterThan(0);
    expect(calls).toEqual([...new Set(calls)]);
  });
});

describe('the files that a guard reads', () => {
  const FORCE = '[[ $c == *"git push --force"* ]] && exit 2';

  test.each([
    ['.env', 'WORD=swordfish\n', '. ./.env'],
    ['keys.json', '{"word":"swordfish"}', 'WORD=$(jq -r .word keys.json)'],
  ])('nothing is quoted from %s', async (name, text, reading) => {
    const box = guard([reading, '[[ $c == "deploy $WORD"* ]] && exit 2'], { [name]: text });
    expect(JSON.stringify(await guardFindings(box))).not.toContain('swordfish');
  });

  test.each([
    ['inside', true],
    ['outside', false],
    ['link', false],
  ])('%s', async (place, isRead) => {
    const other = join(sandbox({ list: 'on\n' }).root, 'list');
    const box = guard([`x=$(cat ${place === 'outside' ? other : place})`, FORCE], { inside: 'on\n' });
    symlinkSync(other, join(box.root, 'link'));
    const watched = await inProject(box, (context) => guardGap.check(context) && context.disk.watched);
    expect(watched.has(place === 'outside' ? other : join(box.root, place))).toBe(isRead);
  });

  test.each(['x=a; for i in {1..22}; do x=$x$x; done', 'x=$(printf %4000000s a)'])('%s is given up', async (line) => {
    expect(await guardFindings(guard([FORCE]))).not.toEqual([]);
    expect(await guardFindings(guard([line, FORCE]))).toEqual([]);
  });
});

test('a key that resembles an event does not outrank the event that an entry names', async () => {
  const entry = { event: 'onOpen', steps: [{ command: 'cat $CLAUDE_TOOL_INPUT' }] };
  expect(await inProject(sandbox({ [SETTINGS]: JSON.stringify({ hooks: [entry] }) }), dormantFindings)).toEqual([]);
});

test('a misreading for a retired tool is a note', async () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ PostToolUse: ['bash a.sh'] }, 'Edit|MultiEdit'),
    'a.sh': "f=$(jq -r '.tool_input.edits[].file_path')\nwc $f\n",
  });
  expect(await inProject(box, inputMisread.check)).toContainEqual(
    expect.objectContaining({ severity: 'info', message: expect.stringContaining('MultiEdit') }),
  );
});

describe('the time limit of a tool', () => {
  const run = (code, timeoutMs) => runTool(process.execPath, ['-e', code], { input: 'hi', timeoutMs });

  test("is not used up by doctor's own work", async () => {
    const result = run('process.stdin.pipe(process.stdout)', 3000);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100);
    expect(await result).toEqual({ stdout: 'hi' });
  }, 30_000);

  test('ends a tool that hangs', async () => {
    expect(await run('setInterval(() => {}, 1000)', 100)).toEqual({ failure: expect.stringContaining('timed out') });
  });
});
