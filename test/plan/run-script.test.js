import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOOKCTL, REPOSITORY, SETTINGS, sandbox } from '../support/sandbox.js';

const BASELINE = `
hooks:
  hello: { on: SessionStart, run: echo hello }
  guard: { on: PreToolUse, match: 'Bash|Task', run: 'true', onFailure: block }
  mcp: { on: PreToolUse, match: '^mcp__(?:db|pay)__.*', run: 'true', onFailure: block }
  audit: { on: [PreToolUse, Stop], run: 'true' }
`;
const PLUGIN_HOOKS = '.claude/skills/hookctl-project/hooks/hooks.json';

/** A machine whose PATH has the shell's tools, and neither Node nor hookctl. */
function bare(box) {
  mkdirSync(box.path('~/bin'));
  for (const tool of ['sh', 'grep', 'sed', 'head', 'readlink'])
    symlinkSync(box.exec('sh', ['-c', `command -v ${tool}`]).stdout.trim(), box.path(`~/bin/${tool}`));
  return { env: { PATH: box.path('~/bin') } };
}

function link(box, name, target) {
  mkdirSync(dirname(box.path(name)), { recursive: true });
  symlinkSync(target, box.path(name));
}

const greets = ({ reply }) => expect(reply.hookSpecificOutput?.additionalContext).toBe('hello');

test('committed files are the same on every machine', () => {
  const [a, b] = [sandbox(), sandbox({}, { name: 'else where' })].map((box) => box.apply(BASELINE));
  for (const file of [SETTINGS, PLUGIN_HOOKS, '.hookctl/run']) expect(a.read(file)).toBe(b.read(file));
  expect(a.entry('PreToolUse')).toBe('sh "$CLAUDE_PROJECT_DIR/.hookctl/run" claude PreToolUse || exit 1');
  expect(a.json(SETTINGS).hooks.PreToolUse.map(({ matcher }) => matcher)).toEqual([
    'Bash|Task',
    '^mcp__(?:db|pay)__.*',
    undefined,
  ]);
});

describe('finds hookctl', () => {
  test('where apply recorded it, with no Node on the PATH', () => {
    const box = sandbox().apply(BASELINE);
    greets(box.fire('SessionStart', {}, bare(box)));
  });

  test("in the project's node_modules, with nvm's Node", () => {
    const box = sandbox().apply(BASELINE);
    box.remove('~/.local');
    link(box, 'node_modules/hookctl', REPOSITORY);
    link(box, '~/.nvm/versions/node/v22.1.0/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, bare(box)));
  });

  test('on the PATH, when the recorded copy is gone', () => {
    const box = sandbox().apply(BASELINE).write({ '~/.local/state/hookctl/location': '/gone/node\n/gone/hookctl\n' });
    const options = bare(box);
    link(box, '~/bin/hookctl', HOOKCTL);
    link(box, '~/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, options));
  });

  test('under version 2, through relative links and with a readlink that has no -f', () => {
    const box = sandbox().apply(`version: 2${BASELINE}`);
    box.remove('~/.local');
    const options = bare(box);
    box.remove('~/bin/readlink');
    box.write({ '~/bin/readlink': '#!/bin/sh\n[ $# = 1 ] && PATH=/usr/bin:/bin exec readlink "$1"\n' });
    link(box, '~/a prefix/lib/hookctl', REPOSITORY);
    link(box, '~/a prefix/bin/hookctl', '../lib/hookctl/bin/hookctl.js');
    link(box, '~/bin/hookctl', box.path('~/a prefix/bin/hookctl'));
    link(box, '~/bin/node', process.execPath);
    greets(box.fire('SessionStart', {}, options));
  });
});

test('without hookctl it speaks once at a start, denies only guarded tools, and is otherwise silent', () => {
  const box = sandbox().apply(BASELINE);
  box.remove('~/.local');
  const options = bare(box);
  const plugin = { ...options, command: box.json(PLUGIN_HOOKS).hooks.SessionStart[0].hooks[0].command };

  expect(box.fire('SessionStart', {}, options).reply.systemMessage).toMatch(/not installed.*npm install/);
  expect(box.fire('SessionStart', {}, plugin).stdout).toBe('');
  expect(box.fire('SessionStart', { source: 'compact' }, options).stdout).toBe('');
  expect(box.fire('Stop', {}, options)).toMatchObject({ code: 0, stdout: '', stderr: '' });
  const call = (tool_name) =>
    box.fire('PreToolUse', { tool_name, tool_input: { text: '"tool_name":"Bash"' } }, options);
  const tools = ['Bash', 'Agent', 'mcp__db__drop', 'Read', 'BashOutput', 'mcp__docs__read'];
  expect(tools.filter((tool) => call(tool).reply.hookSpecificOutput?.permissionDecision === 'deny')).toEqual(
    tools.slice(0, 3),
  );

  box.write({ [SETTINGS]: {} });
  expect(box.fire('SessionStart', {}, plugin).reply.systemMessage).toMatch(/not installed/);
});

test('the entry and the repair plugin run a start once between them, whichever is first', () => {
  const box = sandbox().apply(BASELINE);
  const plugin = { command: box.json(PLUGIN_HOOKS).hooks.SessionStart[0].hooks[0].command };
  const spoke = [{}, plugin, plugin, {}, {}, {}].map((options) => box.fire('SessionStart', {}, options).stdout !== '');
  expect(spoke).toEqual([true, false, true, false, true, true]);
});
