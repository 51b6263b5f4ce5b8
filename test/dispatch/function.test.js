// The dispatcher as a function: what a call does depends on its request alone.

import { describe, expect, test, vi } from 'vitest';
import { dispatch } from '../../src/dispatch/dispatch.ts';
import { bash, HOOKCTL, recording } from '../support/sandbox.js';

function call(box, event, { fields, env, cwd = '.', signal = new AbortController().signal } = {}) {
  return dispatch({
    argv: [box.path('.hookctl'), 'claude', event],
    env: { ...box.env, CLAUDE_PROJECT_DIR: box.root, ...env },
    cwd: box.path(cwd),
    stdin: Buffer.from(JSON.stringify(box.payload(event, fields))),
    signal,
  });
}

const contextOf = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.additionalContext;

test('calls that run at once each keep their own variables, folder and home', async () => {
  const baseline = `hooks:\n  first: { on: UserPromptSubmit, run: 'sleep 0.1' }\n  where: { on: UserPromptSubmit, run: 'echo "$WHO $(pwd -P)"' }`;
  const boxes = [recording({ 'a/file': '' }).apply(baseline), recording({ 'b/file': '' }).apply(baseline)];
  const answers = await Promise.all([
    call(boxes[0], 'UserPromptSubmit', { env: { WHO: 'one' }, cwd: 'a' }),
    call(boxes[1], 'UserPromptSubmit', { env: { WHO: 'two' }, cwd: 'b' }),
  ]);
  expect(answers.map(contextOf)).toEqual([`one ${boxes[0].path('a')}`, `two ${boxes[1].path('b')}`]);
  expect(boxes.map((box) => box.runs().length)).toEqual([2, 2]);
});

test('calls that need one lock take turns, and lose no update', async () => {
  const box = recording().apply(
    'hooks:\n  verified: { use: gate, with: { block: { tool: refund }, until: { tool: verify }, same: id } }',
  );
  const ids = Array.from({ length: 12 }, (_, id) => `customer-${id}`);
  const use = (event, tool_name) => (id) =>
    call(box, event, { fields: { tool_name, tool_input: { id }, tool_response: {} } });
  await Promise.all(ids.map(use('PostToolUse', 'verify')));
  const answers = await Promise.all([...ids, 'other'].map(use('PreToolUse', 'refund')));
  expect(answers.map(({ stdout }) => stdout.includes('deny'))).toEqual([...ids.map(() => false), true]);
});

test('an abort ends that call alone, hands over its cleanup, and adds no listener to the process', async () => {
  const box = recording().apply(`hooks:
  slow: { on: Stop, run: 'touch "started-$WHO"; until [ -e go ]; do sleep 0.05; done; touch "ended-$WHO"' }
  sweep: { on: Stop, run: 'touch "swept-$WHO"', cleanup: true }`);
  const listeners = process.listenerCount('SIGTERM');
  const controller = new AbortController();
  const aborted = call(box, 'Stop', { env: { WHO: 'a' }, signal: controller.signal });
  const other = call(box, 'Stop', { env: { WHO: 'b' } });
  await vi.waitUntil(() => box.exists('started-a') && box.exists('started-b'), { timeout: 60_000 });
  expect(process.listenerCount('SIGTERM')).toBe(listeners);
  controller.abort();
  expect(await aborted).toEqual({ failure: expect.stringContaining('told to end') });
  await vi.waitUntil(() => box.runs('--hook', 'sweep').length === 1, { timeout: 60_000 });
  box.write({ go: '' });
  await other;
  expect(['ended-a', 'swept-a', 'ended-b', 'swept-b'].map(box.exists)).toEqual([false, true, true, true]);
});

test('a hook still runs after an earlier one has removed the working folder', () => {
  const box = recording({ 'work/file': '' }).apply(`hooks:
  remove: { on: Stop, run: 'rm -r "$CLAUDE_PROJECT_DIR/work"' }
  after: { on: Stop, run: 'touch "$CLAUDE_PROJECT_DIR/ran"' }`);
  box.fire('Stop', {}, { cwd: 'work' });
  expect(box.exists('ran')).toBe(true);
});

describe('HOOKCTL_DEBUG=1', () => {
  const GATE = 'hooks:\n  no-push: { use: gate, with: { block: { command: ^git push }, reason: Ask first. } }';
  const env = { HOOKCTL_DEBUG: '1' };
  /** Makes hookctl's own code fail in a way that it does not expect. */
  const BUG = `const fs = require('node:fs');
fs.renameSync = () => { throw new TypeError('planted'); };
require('node:module').syncBuiltinESMExports();`;

  test('shows what a dispatch decided, and leaves the reply as it is', () => {
    const box = recording().apply(GATE);
    const [plain, debugged] = [{}, { env }].map((options) => box.fire('PreToolUse', bash('git push'), options));
    expect([plain.stderr, debugged.stdout]).toEqual(['', plain.stdout]);
    expect(debugged.stderr).toMatch(/claude PreToolUse Bash.*\n.*"no-push": blocked .*Ask first.*\n.*reply: \{/);
    expect(box.fire('PreToolUse', bash('ls'), { env }).stderr).toContain('lets this call pass');
  });

  test("leaves a standalone hook's reason alone", () => {
    const box = recording().apply("hooks:\n  no: { on: Stop, run: 'echo again >&2; exit 2', standalone: true }");
    expect(box.fire('Stop', {}, { env })).toMatchObject({ code: 2, stderr: 'again\n' });
  });

  test('shows the stack of an unexpected error, which is otherwise only called a bug', () => {
    const box = recording({ 'bug.cjs': BUG }).apply(GATE);
    const apply = (options) => box.exec(process.execPath, ['-r', './bug.cjs', HOOKCTL, 'apply'], options);
    expect(apply()).toMatchObject({
      code: 2,
      stderr:
        'hookctl: this is a bug in hookctl (planted). Please report it. HOOKCTL_DEBUG=1 shows where it happened.\n',
    });
    expect(apply({ env }).stderr).toMatch(/a bug in hookctl.*\nTypeError: planted\n +at /);
  });
});
