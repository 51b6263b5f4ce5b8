// One cause gives one finding, and what is dead today comes first.

import { expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { hookPath, oneHook, problems, sh } from './support.js';

const SCRIPT = '#!/bin/sh\ntrue\n';
const NAMES = ['a', 'b', 'c'];
const SCRIPTS = Object.fromEntries(NAMES.map((name) => [`.claude/hooks/${name}.sh`, SCRIPT]));
const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];

const three = (handler) => sandbox({ ...SCRIPTS, [SETTINGS]: hooksOf({ Stop: NAMES.map(handler) }) });
const relative = () => three((name) => `.claude/hooks/${name}.sh`);

test.each([
  ['path-relative', (name) => `.claude/hooks/${name}.sh`, 'Start each path with "$CLAUDE_PROJECT_DIR"/.'],
  ['path-unquoted', (name) => `$CLAUDE_PROJECT_DIR/.claude/hooks/${name}.sh`, 'Put double quotes around each'],
  ['timeout-unit', (name, at) => ({ command: hookPath(`${name}.sh`), timeout: 5000 * (at + 1) }), 'Divide each'],
  ['field-ignored', (name) => ({ command: hookPath(`${name}.sh`), timeout_ms: 5 }), 'Write "timeout"'],
  ['program-missing', (name) => `no-such-shell ${name}`, 'Install it'],
])('%s is one finding for three hooks, which names each with its line', (id, handler, fix) => {
  const [finding, ...others] = problems(three(handler));
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ id, fix: expect.stringContaining(fix), places: { length: 3 } });
  const [first, second, third] = finding.places;
  expect(finding).toMatchObject({ file: SETTINGS, line: first.line, hook: first.hook });
  expect(finding.message).toMatch(
    new RegExp(`same goes for .+ \\(line ${second.line}\\), .+ \\(line ${third.line}\\)\\.$`),
  );
});

test.each([
  ['script-missing', {}],
  ['script-not-executable', { scripts: { 'a.sh': 'true\n' }, modes: { 'a.sh': 0o644 } }],
  ['script-line-ends', { scripts: { 'a.sh': '#!/bin/sh\r\n' } }],
  ['syntax-error', sh('if true; then')],
])('%s is one finding for one script on five events', (id, hook) => {
  const box = oneHook(hook).write({
    [SETTINGS]: hooksOf(Object.fromEntries(EVENTS.map((event) => [event, [hookPath('a.sh')]]))),
  });
  expect(problems(box)).toMatchObject([{ id }]);
});

test('a discarded file is one finding, with each value that is at fault and each fix', () => {
  const box = sandbox({
    [SETTINGS]: { hooks: { PreToolUse: [{ hooks: [{ command: 'true' }] }, { matcher: ['Bash'], hooks: [] }] } },
  });
  const [finding, ...others] = problems(box);
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ id: 'file-discarded', message: expect.stringMatching(/"type".*\[1\]\.matcher/) });
  for (const { fix } of finding.places) expect(finding.fix).toContain(fix);
});

test('an untrusted folder is one warning, however many hooks the cleanup does not wait for', () => {
  const box = sandbox({
    '~/.claude/settings.json': hooksOf({ Stop: ['true 1', 'true 2'] }),
    '.claude/settings.local.json': hooksOf({ Stop: ['true 3'] }),
  });
  box.must('init', '--template', 'lifecycle');
  expect(problems(box)).toMatchObject([{ id: 'order-unenforced', places: { length: 3 } }]);
});

test('the files of two clients keep a finding each', () => {
  const box = relative().write({ '.codex/hooks.json': hooksOf({ Stop: ['.claude/hooks/a.sh'] }) });
  expect(
    problems(box, '--ci')
      .map(({ file }) => file)
      .sort(),
  ).toEqual([SETTINGS, '.codex/hooks.json']);
});

test('--fix repairs every place', () => {
  const box = relative();
  expect(box.findings()).toMatchObject([{ fixable: true }]);
  box.must('doctor', '--fix');
  expect(box.json(SETTINGS)).toEqual(hooksOf({ Stop: NAMES.map((name) => hookPath(`${name}.sh`)) }));
});

test('doctor.ignore silences one place, even the first', () => {
  const box = relative().write({ [BASELINE]: { doctor: { ignore: [{ id: 'path-relative', hook: 'a' }] } } });
  const { message, places } = box.findings().find(({ id }) => id === 'path-relative');
  expect(places.map(({ hook }) => hook)).toEqual(['b', 'c']);
  expect(message).not.toContain('a.sh');
});

test('SARIF has a result for each place', () => {
  const box = relative();
  const { results } = JSON.parse(box.hookctl('doctor', '--sarif').stdout).runs[0];
  const lines = results.map(({ locations }) => locations[0].physicalLocation.region.startLine);
  expect(lines).toEqual(box.findings()[0].places.map(({ line }) => line));
});

test('a guard that cannot block comes before a path that may break', () => {
  const box = oneHook({ ...sh('grep -q rm && { echo Blocked >&2; exit 1; }\nexit 0'), command: '.claude/hooks/a.sh' });
  expect(problems(box).map(({ id }) => id)).toEqual(['guard-cannot-block', 'path-relative']);
});

test.each([
  ['timeout-ineffective', { event: 'SessionEnd', timeout: 120 }],
  ['field-ignored', { enabled: true }],
  ['field-ignored', { continueOnError: true }],
  ['matcher-ignored', { event: 'Stop', matcher: 'stop' }],
])('%s is a note where it costs nothing: %j', (id, hook) => {
  expect(oneHook(hook).findings()).toMatchObject([{ id, severity: 'info' }]);
});

test('the fix for a matcher in the wrong case has all of its parts', () => {
  const box = sandbox({
    [SETTINGS]: { hooks: { PreToolUse: [{ matcher: 'edit|write', hooks: [{ type: 'command', command: 'true' }] }] } },
  });
  expect(problems(box)).toMatchObject([{ id: 'matcher-dead', fix: 'Write "Edit|Write".' }]);
});

test("hookctl's outdated files are one finding", () => {
  const box = sandbox().apply({});
  const files = ['.hookctl/run', '.hookctl/run.cjs'];
  for (const file of files) box.write({ [file]: `${box.read(file)}\n` });
  expect(problems(box).filter(({ id }) => id === 'registration-missing')).toMatchObject([{ places: { length: 2 } }]);
});
