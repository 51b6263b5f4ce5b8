// The part for PowerShell in a hook's own entry does not change which hook the entry is.
import { expect, test } from 'vitest';
import { BASELINE, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

const FILES = { claude: SETTINGS, codex: '.codex/hooks.json' };
const SCRIPTS = { 'hooks/x.cjs': '' };
const EARLIER = {
  claude: { command: 'node "${CLAUDE_PROJECT_DIR:+$CLAUDE_PROJECT_DIR/}hooks/x.cjs"' },
  codex: {
    command: 'node "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"/hooks/x.cjs',
    commandWindows: 'node hooks/x.cjs',
  },
};
const baselineOf = (client) => ({
  clients: { [client]: {} },
  hooks: { x: { on: 'Stop', run: 'node hooks/x.cjs', dialect: client } },
});
const entriesOf = (box, client) => box.json(FILES[client]).hooks.Stop.flatMap(({ hooks }) => hooks);

test.each(Object.keys(FILES))('on %s an earlier spelling gets the part, and keeps its command for sh', (client) => {
  const box = sandbox({ ...SCRIPTS, [FILES[client]]: hooksOf({ Stop: [EARLIER[client]] }) }).apply(baselineOf(client));
  const [entry, ...others] = entriesOf(box, client);
  expect([entry, ...others]).toEqual(entriesOf(sandbox(SCRIPTS).apply(baselineOf(client)), client));
  expect(entry.command.split(' >/dev/null; ').at(-1)).toBe(EARLIER[client].command);
  expect(entry.commandWindows ?? entry.command).toContain('exit $LASTEXITCODE');
  box.must('apply', '--check');
});

test.each(Object.keys(FILES))('on %s an entry that the user wrote stays as it is', (client) => {
  const box = sandbox({ ...SCRIPTS, [FILES[client]]: hooksOf({ Stop: ['node hooks/x.cjs'] }) });
  expect(entriesOf(box.apply(baselineOf(client)), client)).toEqual([{ type: 'command', command: 'node hooks/x.cjs' }]);
});

test.each(Object.keys(FILES))('on %s a generated entry is imported as the command that it came from', (client) => {
  const made = sandbox(SCRIPTS).apply(baselineOf(client));
  const entries = entriesOf(made, client);
  const box = sandbox({ ...SCRIPTS, [FILES[client]]: hooksOf({ Stop: entries }) });
  box.must('init');
  expect(box.read(BASELINE)).toContain('run: node hooks/x.cjs');
  expect(box.read(BASELINE)).not.toContain('LASTEXITCODE');
  expect(entriesOf(box, client)).toEqual(entries);
});

test('the part follows a promoted edit of the command', () => {
  const box = sandbox(SCRIPTS).apply(baselineOf('claude'));
  box.edit(SETTINGS, ({ hooks }) => {
    const [entry] = hooks.Stop[0].hooks;
    entry.command += ' --all';
  });
  box.must('promote', 'hooks.Stop.x');
  box.must('apply');
  expect(entriesOf(box, 'claude').map(({ command }) => command.match(/--all/g).length)).toEqual([2]);
});
