import { expect, test } from 'vitest';
import { commitAll } from '../support/drift.js';
import { BASELINE, sandbox } from '../support/sandbox.js';
import { CLAUDE_SKILL, SHARED_SKILL } from '../support/skill.js';

const clients = { claude: {}, codex: {}, gemini: {}, cursor: {} };
const OWN = '---\nname: hookctl\ndescription: How we use hookctl.\n---\n';

test('every client and scope gets one text, which a start repairs and eject removes', () => {
  const box = sandbox({ '~/.config/hookctl/baseline.yaml': { clients } }).apply({ clients });
  box.must('apply', '--user');
  const text = box.read(CLAUDE_SKILL);
  const users = [
    '.claude/skills/hookctl-user',
    ...['.codex', '.gemini', '.cursor'].map((dir) => `${dir}/skills/hookctl`),
  ];
  const copies = [SHARED_SKILL, ...users.map((folder) => `~/${folder}/SKILL.md`)];
  expect(copies.map(box.read)).toEqual(copies.map(() => text));
  expect(text).not.toContain('allowed-tools');

  box.write({ [SHARED_SKILL]: `${text}More.\n` }).remove(CLAUDE_SKILL);
  expect(box.findings().map(({ message }) => message)).toContainEqual(expect.stringContaining('may not know of the'));
  box.fire('SessionStart');
  expect([SHARED_SKILL, CLAUDE_SKILL].map(box.read)).toEqual([text, text]);

  box.must('eject');
  box.must('eject', '--user');
  expect([...copies, CLAUDE_SKILL, '.agents'].filter(box.exists)).toEqual([]);
});

test('the shared copy goes with the last client that reads it, also in a clone', () => {
  const box = commitAll(sandbox().apply({ clients })).clone();
  expect(box.apply({ clients: { claude: {}, gemini: {} } }).exists(SHARED_SKILL)).toBe(true);
  expect(box.apply({ clients: { claude: {} } }).exists('.agents')).toBe(false);
});

test.each(['before', 'after'])("a skill of the user's own, written %s hookctl's, is left alone", (when) => {
  const box = when === 'before' ? sandbox() : sandbox().apply({ clients });
  box.write({ [SHARED_SKILL]: OWN }).apply({ clients });
  box.must('apply', '--check');
  box.apply({ clients: { claude: {} } }).apply({ clients });
  box.must('eject');
  box.hookctl('eject');
  expect(box.read(SHARED_SKILL)).toBe(OWN);
});

test('a skills folder that is linked out of the project gets none', () => {
  const box = sandbox({ '~/skills/other/SKILL.md': OWN }).link('.agents/skills', '~/skills').apply({ clients });
  box.must('apply', '--check');
  expect(box.exists(SHARED_SKILL)).toBe(false);
});

test('a client without the repair plugin hears of an edit where a chain runs after it anyway', () => {
  const hooks = { seen: { on: 'PostToolUse', run: 'true', record: true } };
  const box = sandbox().apply({ clients: { gemini: { settings: { model: { name: 'one' } } } }, hooks });
  const told = (file_path) => {
    const fields = { tool_name: 'write_file', tool_input: { file_path, content: '' }, tool_response: {} };
    return box.fire('AfterTool', fields, { client: 'gemini' }).reply.hookSpecificOutput?.additionalContext;
  };
  const file = '.gemini/settings.json';
  box.edit(file, (settings) => Object.assign(settings, { ui: { theme: 'dark' } }));
  expect(told(file)).toBeUndefined();
  box.edit(file, ({ model }) => Object.assign(model, { name: 'two' }));
  expect(told('README.md')).toBeUndefined();
  expect(told(BASELINE)).toContain('The baseline is valid');
  const [, promote] = /will not last.*`hookctl (promote [^`]*)`/.exec(told(file));
  box.must(...promote.split(' '));
  expect(told(file)).toBeUndefined();
});
