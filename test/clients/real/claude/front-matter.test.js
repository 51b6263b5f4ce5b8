import { expect, test } from 'vitest';
import { problemIds, problems } from '../../../doctor/support.js';
import { pluginFiles, withHook } from '../../../support/plugins.js';
import { hooksOf, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { claude, runs, trust } from '../../clients.js';

const described = (lines) => (text) => text.replace(/^description: .*/m, lines);
const swap = (from, to) => (text) => text.replace(from, to);

const VARIANTS = {
  plain: (text) => text,
  bom: (text) => `\uFEFF${text}`,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  cr: (text) => text.replaceAll('\n', '\r'),
  tabs: (text) => text.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
  'spaces-after-dashes': swap(/---\n/g, '--- \n'),
  'all-indented': (text) => described('description: x')(text).replace(/^(?!---|Do)(?=.)/gm, '  '),
  'line-before': (text) => `\n${text}`,
  'heading-before': (text) => `# Title\n${text}`,
  'four-dashes': (text) => `-${text}`,
  unclosed: swap('\n---\n', '\n'),
  'closed-by-dots': swap('\n---\n', '\n...\n'),
  'dashes-in-value': described('description: a --- b'),
  'open-quote': described('description: "Use when'),
  'open-quote-and-colon': described('description: "Use when: asked'),
  'quotes-in-quotes': described('description: "Use" when "asked"'),
  'curly-quotes': described('description: “Use when asked”'),
  'reserved-start': described('description: @team `x`'),
  'two-lists': described('description: x\nargument-hint: [a] [b]'),
  'open-list': described('description: x\ntags: [a, b'),
  'second-line': described('description: Use when\nasked'),
  'second-line-indented': described('description: Use when\n  asked'),
  'second-line-with-colon': described('description: Use when\n  user: asks'),
  'quoted-lines': described('description: "Use when\n  asked"'),
  'quoted-lines-unindented': described('description: "Use when\nasked"'),
  'block-value': described('description: |\n  Use when: asked'),
  'block-value-and-slip': described('description: |\n  Use when asked\nargument-hint: [a] [b]'),
  'example-tags': described('description: x\n<example>\nuser: "hi"\n</example>'),
  'repeated-key': described('description: x\nmodel: opus\nmodel: opus'),
  'no-space-after-colon': described('description: x\nmodel:opus'),
  'no-description': swap(/description: .*\n/, ''),
  'no-name': swap(/name: .*\n/, ''),
  'hooks-twice': swap('hooks:\n', 'hooks: {}\nhooks:\n'),
  'hooks-capitalised': swap('hooks:\n', 'Hooks:\n'),
  'hooks-quoted': swap('hooks:\n', '"hooks":\n'),
  'hooks-spaced': swap('hooks:\n', 'hooks :\n'),
  'event-unindented': swap('  Stop:', 'Stop:'),
  'colon-in-command': swap(/command: "(.*)"/, 'command: true a: b; $1'),
  'bare-star': swap('- hooks:', '- matcher: *\n      hooks:'),
  'entry-without-type': swap('  Stop:', '  PreToolUse:\n    - hooks:\n        - command: x\n  Stop:'),
};

const use = ({ kind, name }, turns = []) =>
  kind === 'skill'
    ? { tool: 'Skill', input: { skill: name } }
    : {
        tool: 'Agent',
        input: { subagent_type: name, prompt: `Be ${name}.`, description: name, run_in_background: false },
        script: [...turns, 'Done.'],
      };

test('doctor has an error for just those skills and agents whose hooks the client does not run', async () => {
  const components = Object.entries(VARIANTS).flatMap(([variant, vary]) =>
    ['skill', 'agent'].map((kind) => {
      const name = `${kind}-${variant}`;
      const file = kind === 'skill' ? `.claude/skills/${name}/SKILL.md` : `.claude/agents/${name}.md`;
      return { kind, name, file, text: vary(withHook(name, 'Stop', `echo ${name} >> fired.log`)) };
    }),
  );
  const box = trust(sandbox(Object.fromEntries(components.map(({ file, text }) => [file, text]))));
  await claude(
    box,
    components.map((each) => use(each)),
    { allow: 'Skill,Agent' },
  );

  const fired = box.lines('fired.log');
  const errors = problems(box).filter(({ severity }) => severity === 'error');
  const names = (fits) => components.filter(fits).map(({ name }) => name);
  expect(fired).toContain('agent-plain');
  expect(names(({ file }) => errors.some((error) => error.file === file))).toEqual(
    names(({ name }) => !fired.includes(name)),
  );
  expect(errors.filter(({ line, fix }) => !line || !fix)).toEqual([]);
});

test.each([
  ['agent', '.claude/agents/a.md', []],
  ['skill', '.claude/skills/a/SKILL.md', ['registered-twice']],
])(
  'doctor knows whether a command of the settings runs again for an identical one in a %s',
  async (kind, file, ids) => {
    const command = '"$CLAUDE_PROJECT_DIR"/a.sh';
    const box = trust(
      sandbox({
        'a.sh': '#!/bin/sh\necho ran >> "$CLAUDE_PROJECT_DIR"/fired.log\n',
        [file]: withHook('a', 'PreToolUse', command),
        [SETTINGS]: hooksOf({ PreToolUse: [command] }, 'Bash'),
      }),
    );
    const script =
      kind === 'agent' ? [use({ kind, name: 'a' }, [runs('true')])] : [use({ kind, name: 'a' }), runs('true')];
    await claude(box, script, { allow: 'Skill,Agent,Bash' });
    expect([box.lines('fired.log').length, problemIds(box)]).toEqual([1 + ids.length, ids]);
  },
);

test("a command runs once for each plugin that has it, however often that plugin's file names it", async () => {
  const command = '"$CLAUDE_PROJECT_DIR"/a.sh';
  const box = trust(
    sandbox({ 'a.sh': '#!/bin/sh\necho ran >> ran.log\n', ...pluginFiles('one', { Stop: [command, command] }) }),
  );
  await claude(box);
  expect([box.lines('ran.log').length, problemIds(box)]).toEqual([1, []]);
  await claude(box.write(pluginFiles('two', { Stop: [command] })));
  expect([box.lines('ran.log').length, problemIds(box)]).toEqual([3, ['registered-twice']]);
});
