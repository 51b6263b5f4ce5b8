// Each file in fixtures/compat holds what one release stored and generated. Every later release must open it whole.
// To add one for a new format: RECORD=NAME npx vitest run test/compat.test.js. Never change an old one.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { revisionOf } from '../src/model/run-marks.ts';
import { projectScope } from '../src/store/scope.ts';
import { commitAll, stopOrder } from './support/drift.js';
import { BASELINE, bash, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';

const FIXTURES = join(import.meta.dirname, 'fixtures', 'compat');
const ORIGINAL = { model: 'opus', ...hooksOf({ Stop: ['echo imported >> order.log'] }, '') };

const HOOKS = `  silent: { on: UserPromptSubmit, run: 'true', expect: { file: never.log } }
  chime: { on: UserPromptSubmit, run: echo chime }
  later: { on: PostToolUse, run: 'true', standalone: true }
  rules: { use: inject, with: { text: Be brief. } }
  recall: { use: recall }
  wrap-up: { use: wrap-up, with: { traces: [".hookctl/traces/{session}/summary"], maxBlocks: 1 } }
  tested: { use: gate, with: { block: { command: ^git push }, until: { command: ^npm test } } }
  release:
    use: workflow
    with:
      states:
        - { id: 1, description: Test, when: { command: ^npm test }, next: [2] }
        - { id: 2, description: Tag, when: { command: ^git tag }, next: [3] }
        - { id: 3, description: Publish, when: { command: ^npm publish } }
files:
  NOTES.md: { template: template.md }
clear: [.cache/agent]
`;

function stateOf(box) {
  vi.stubEnv('HOME', box.home).stubEnv('XDG_STATE_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  return projectScope(box.root).state;
}

/** Uses every part of hookctl that stores something. */
function useEverything(box) {
  box.write({
    [SETTINGS]: ORIGINAL,
    'template.md': 'Shared notes.\n',
    '.cache/agent/old.txt': 'cached\n',
    'read.txt': 'one\n',
  });
  box.must('init', '--client', 'claude', 'codex', 'gemini');
  box.apply(box.read(BASELINE) + HOOKS);
  box.edit(SETTINGS, (settings) => Object.assign(settings, { model: 'haiku' }));
  for (let prompt = 0; prompt < 3; prompt++) box.fire('UserPromptSubmit', { prompt: 'Go.' });
  box.fire('SessionStart');
  box.fire('PreToolUse', bash('npm publish'));
  box.fire('PostToolUse', { ...bash('npm test'), tool_response: { stdout: 'ok' } });
  box.fire('PostToolUse', { tool_name: 'Read', tool_input: { file_path: box.path('read.txt') }, tool_response: {} });
  box.fire('Stop');
  box.must('mute', 'chime');
}

if (process.env.RECORD) {
  test('records what this release stores', () => {
    const box = sandbox({}, { protect: true });
    useEverything(box);
    const state = stateOf(box);
    const portable = (text) =>
      text.replaceAll(state, '<STATE>').replaceAll(box.top, '<TOP>').replaceAll(REPOSITORY, '<PACKAGE>');
    const stored = Object.entries({ ...box.snapshot(), ...box.snapshot(state) }).filter(
      // The marks of a project's folder fit no restored copy.
      ([path]) => !['schema.json', 'project.json'].includes(basename(path)),
    );
    const files = Object.fromEntries(stored.map(([path, [, text]]) => [portable(path), portable(text)]));
    writeFileSync(join(FIXTURES, `${process.env.RECORD}.json`), `${JSON.stringify(files, null, 2)}\n`, { flag: 'wx' });
    expect(Object.keys(files)).toContain('<STATE>/plan.json');
  });
}

test("a project's state is found under the same name", () => {
  expect(basename(projectScope('/no/such/my project').state)).toBe('my_project-2c2d12f5d22ada3d');
});

describe.each(readdirSync(FIXTURES))('what was stored as %s', (fixture) => {
  function restore() {
    const box = sandbox(
      { '~/.local/state/hookctl/location': `${process.execPath}\n${REPOSITORY}\n` },
      { protect: true },
    );
    const state = stateOf(box);
    const local = (text) =>
      text.replaceAll('<STATE>', state).replaceAll('<TOP>', box.top).replaceAll('<PACKAGE>', REPOSITORY);
    const files = Object.entries(JSON.parse(readFileSync(join(FIXTURES, fixture), 'utf8')));
    return box.write(Object.fromEntries(files.map(([path, text]) => [relative(box.root, local(path)), local(text)])));
  }

  test.each([
    ['apply', (box) => box.must('apply').stderr],
    ['a start', (box, session_id) => box.fire('SessionStart', { session_id }).reply.systemMessage ?? ''],
  ])('is brought up to date by %s, which asks once for a commit, and its hooks run once throughout', (_, update) => {
    const box = restore();
    const isOlder = revisionOf(box.read('.hookctl/run')) < revisionOf(box.read(join(REPOSITORY, 'templates/run.sh')));
    const works = () => [stopOrder(box), box.occur('PreToolUse', bash('npm publish')).isDenied];
    expect(works()).toEqual([['imported'], true]);
    const isUnprotected = !box.read(SETTINGS).includes('denyWrite');
    const said = ['one', 'two'].map((session) => update(box, session));
    expect(said.map((text) => text.includes('commit these files'))).toEqual([isOlder, false]);
    expect(said.map((text) => text.includes('must now ask'))).toEqual([isUnprotected, false]);
    expect(works()).toEqual([['imported'], true]);
    box.must('apply', '--check');
  });

  test.skipIf(fixture === 'v3.json')(
    'is one warning to doctor, and an error only where a file has lost its entries',
    () => {
      const box = restore();
      const lapses = () => box.findings().filter(({ id }) => id === 'registration-missing');
      expect(lapses()).toMatchObject([{ severity: 'warning', message: expect.stringContaining('An earlier release') }]);
      box.write({ [SETTINGS]: {} });
      expect(lapses().map(({ severity }) => severity)).toEqual(['error', 'warning']);
    },
  );

  test('is brought up to date in a clone, which has no state', () => {
    const clone = commitAll(restore()).clone();
    clone.must('apply');
    clone.must('apply', '--check');
    expect(stopOrder(clone)).toEqual(['imported']);
    expect(clone.findings().filter(({ id }) => /duplicate|registration/.test(id))).toEqual([]);
  });

  test('runs its plan, with its gate, workflow, muted hook and notice, even under a broken baseline', () => {
    const box = restore().write({ [BASELINE]: 'broken: [' });
    const decide = (command) => box.fire('PreToolUse', bash(command)).reply.hookSpecificOutput?.permissionDecision;
    expect(box.fire('UserPromptSubmit', { prompt: 'Go.' }).reply).toEqual({
      systemMessage: expect.stringContaining('chime'),
    });
    expect(['git push', 'npm publish', 'git tag v1'].map(decide)).toEqual([undefined, 'deny', undefined]);
  });

  test('keeps its runs, its evidence and its handoff', () => {
    const box = restore();
    expect(box.runs('--hook', 'silent')).toHaveLength(3);
    expect(box.findings()).toContainEqual(expect.objectContaining({ id: 'output-missing', hook: 'silent' }));
    box.write({ 'read.txt': 'changed\n' });
    expect(box.must('handoff', 'session-1').stdout).toMatch(/(?=.*npm test)(?=.*npm publish)(?=.*read\.txt)/s);
  });

  test('explains its blocks, and adds new costs to its counts', () => {
    const box = restore();
    const { blocks, events } = JSON.parse(box.must('why', '--session', 'session-1', '--json').stdout);
    expect(blocks).toMatchObject([
      { hook: 'wrap-up', event: 'Stop', file: BASELINE },
      { hook: 'release', event: 'PreToolUse' },
    ]);
    expect(events.filter(({ event }) => event === 'UserPromptSubmit')).toHaveLength(3);
    box.fire('UserPromptSubmit', { session_id: 'later', prompt: 'Go.' });
    expect(JSON.parse(box.must('list', '--json').stdout).hooks).toContainEqual(
      expect.objectContaining({ id: 'chime', client: 'claude', runs: 4, tokens: 2 }),
    );
  });

  test('can undo its backups, and eject to what init found', () => {
    const box = restore();
    const backups = box.must('undo', '--list').stdout;
    for (const reason of ['start', 'clear'])
      box.must('undo', new RegExp(`^\\s*(\\d+)\\s.*\\b${reason}\\b`, 'm').exec(backups)[1]);
    expect([box.json(SETTINGS).model, box.read('.cache/agent/old.txt')]).toEqual(['haiku', 'cached\n']);
    box.must('eject');
    expect(box.json(SETTINGS).hooks.Stop).toEqual(ORIGINAL.hooks.Stop);
  });
});
