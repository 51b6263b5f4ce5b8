// The commands that settle drift, and `test`, on the files of the clients other than Claude Code.
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { BASELINE, HOOKCTL, sandbox } from '../support/sandbox.js';

const FILES = {
  codex: {
    settings: '.codex/config.toml',
    text: '# Ours\nmodel = "old" # for now\n',
    key: 'model',
    hooks: '.codex/hooks.json',
    stop: 'Stop',
  },
  gemini: {
    settings: '.gemini/settings.json',
    text: '// Ours\n{\n  "model": { "name": "old" } // for now\n}\n',
    key: 'model.name',
    hooks: '.gemini/settings.json',
    stop: 'AfterAgent',
  },
  copilot: {
    settings: '.github/copilot/settings.json',
    text: '{\n\t"model":   "old"\n}\n',
    key: 'model',
    hooks: '.github/hooks/hookctl.json',
    stop: 'Stop',
  },
};

describe.each(Object.keys(FILES))('for %s', (client) => {
  const { settings, text, key, hooks, stop } = FILES[client];
  const guard = { on: 'PreToolUse', match: 'Bash|Write', run: 'echo no >&2; exit 2' };

  function drifted() {
    const box = sandbox({ [settings]: text }).apply(
      `clients:\n  ${client}:\n    pins:\n      ${key}: old\nhooks:\n  guard: ${JSON.stringify(guard)}\n`,
    );
    const healthy = box.read(settings);
    // Copilot CLI takes no comments in a project's files.
    expect(healthy).toMatch(client === 'copilot' ? text : /Ours.*for now/s);
    return { healthy, box: box.write({ [settings]: healthy.replace('"old"', '"new"') }) };
  }

  test('diff shows a pin, apply resets it, and undo and promote keep it', () => {
    const { box, healthy } = drifted();
    const edited = box.read(settings);
    expect(JSON.parse(box.must('diff', '--json').stdout).changes).toMatchObject([
      { file: settings, key, pinned: true, baseline: 'old', live: 'new' },
    ]);
    box.must('apply');
    expect(box.read(settings)).toBe(healthy);
    box.must('undo');
    box.must('promote', key);
    box.must('apply', '--check');
    expect([box.read(settings), parse(box.read(BASELINE)).clients[client].pins]).toEqual([edited, { [key]: 'new' }]);
  });

  test('a foreign hook is promoted in its own dialect, and then runs once', () => {
    const box = sandbox().apply(`clients:\n  ${client}: {}\n`);
    box.edit(
      hooks,
      (value) =>
        (value.hooks[stop] = [
          ...(value.hooks[stop] ?? []),
          { hooks: [{ type: 'command', command: 'echo ran >> ran.log' }] },
        ]),
    );
    box.must('promote', '--all');
    expect(Object.values(parse(box.read(BASELINE)).hooks)).toEqual([
      { on: 'Stop', run: 'echo ran >> ran.log', dialect: client, parallel: true },
    ]);
    box.must('apply', '--check');
    box.occur(stop, {}, { client });
    expect(box.lines('ran.log')).toEqual(['ran']);
  });

  test('run resets a pin before the client starts', () => {
    const { box, healthy } = drifted();
    expect(box.must('run', '--', 'cat', settings).stdout).toBe(healthy);
  });

  test('watch holds a pin', async () => {
    const { box, healthy } = drifted();
    const restored = () => vi.waitFor(() => expect(box.read(settings)).toBe(healthy), { timeout: 60_000 });
    box.spawn(process.execPath, [HOOKCTL, 'watch']);
    await restored();
    box.write({ [settings]: healthy.replace('"old"', '"newer"') });
    await restored();
  });

  test.each(['Bash', 'Write'])("test plays a %s call in the client's shape, and shows the client's reply", (tool) => {
    const { stdout } = drifted().box.must('test', 'guard', '--match', tool, '--json');
    const [{ payload, reply }] = JSON.parse(stdout).trials;
    expect(JSON.stringify(payload)).toMatch(
      { codex: /"Bash"|Begin Patch/, gemini: /run_shell_command|write_file/, copilot: /"command"|file_text/ }[client],
    );
    expect(JSON.stringify(reply)).toMatch(client === 'gemini' ? /"decision\W+deny/ : /permissionDecision\W+deny/);
  });
});
