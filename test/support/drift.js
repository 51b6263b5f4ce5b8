// What the tests of drift share.
import { SETTINGS, sandbox } from './sandbox.js';

export const TEAM = `# The team's baseline.
version: 3

clients:
  claude:
    settings:
      outputStyle:   "concise"   # agreed in March
      permissions:
        deny:
          - Read(./.env)
    pins:
      model: opus

hooks:
  first: { on: Stop, run: echo first >> order.log }
  # Must stay last.
  last: { on: Stop, run: echo last >> order.log }
`;

export const team = (files) => sandbox(files).apply(TEAM);

/** Sets top-level keys of the live settings, as the client or the user would. */
export const setLive = (box, values) => box.edit(SETTINGS, (settings) => Object.assign(settings, values));

export const addHook = (box, event, command, matcher, file = SETTINGS) =>
  box.edit(file, ({ hooks }) => {
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [{ type: 'command', command }] }];
  });

export const changes = (box, ...args) => JSON.parse(box.must('diff', '--json', ...args).stdout).changes;
export const changedKeys = (box) => changes(box).map(({ key }) => key);

/** The hooks that a Stop runs, in order. */
export function stopOrder(box) {
  box.write({ 'order.log': '' }).occur('Stop');
  return box.lines('order.log');
}

export function commitAll(box) {
  if (!box.exists('.git')) box.git('init', '-q', '-b', 'main');
  box.git('add', '-A');
  box.git('commit', '-qm', 'A change');
  return box;
}
