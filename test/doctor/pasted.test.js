// Every command that a finding prints works when it is pasted into the shell in which doctor was run.
import { expect, test } from 'vitest';
import { reportText } from '../../src/doctor/reporters/text.ts';
import { RULES } from '../../src/doctor/rules/index.ts';
import { HOOKCTL } from '../support/sandbox.js';
import { CASES } from './faults.js';
import { oneHook, problems } from './support.js';

const CLIENTS = ['claude', 'codex', 'gemini', 'copilot'];
const IN_BACKTICKS = /`((?:'[^']*'|\\.|[^`'\\])+)`/g;
const UNMARKED = /\b(hookctl (add|apply|diff|init|list|log|promote|run|test|undo|why)|chmod|git add|unset)\b/;
/** These exit 1 when they have worked, and found something. */
const REPORTS = /\bhookctl (test|diff)\b/;

/** The rules whose commands depend on the folder that doctor is run in. */
const BY_FOLDER = ['script-not-executable', 'subfolder-launch', 'unregistered-script'];

/** Where doctor is run, and whether it is given the project's folder. */
function waysFor({ id, scope }) {
  if (scope === 'user') return [{ cwd: '.' }];
  return [{ cwd: '.' }, { cwd: '../bin', isNamed: true }, ...(BY_FOLDER.includes(id) ? [{ cwd: 'sub' }] : [])];
}

function commandsOf({ message, fix = '' }) {
  if (fix.startsWith('Run: ')) return [fix.slice('Run: '.length)];
  const spans = (text) => [...text.matchAll(IN_BACKTICKS)].map(([, span]) => span);
  expect(fix.replace(IN_BACKTICKS, ''), 'a command outside backticks').not.toMatch(UNMARKED);
  // A message also quotes the commands of hooks.
  return [...spans(message).filter((span) => UNMARKED.test(span)), ...spans(fix)];
}

/** Puts hookctl on the PATH, and a stand-in for each client. */
function withPrograms(box) {
  box.env.PATH = `${box.path('../bin')}:${box.env.PATH}`;
  return box.write({
    // The `run` script gets no answer from this shim, or hookctl could never be out of its reach.
    '../bin/hookctl': `#!/bin/sh\nunset HOOKCTL_LOCATE\nexec '${process.execPath}' '${HOOKCTL}' "$@"\n`,
    ...Object.fromEntries(CLIENTS.map((name) => [`../bin/${name}`, '#!/bin/sh\n'])),
  });
}

/** Pastes the commands into one shell. Returns what `afterwards` then prints there, in the folder where it began. */
function paste(box, commands, afterwards, { cwd, args }) {
  const lines = commands.map((command) => `{ ${command}\n} >&2; printf '%s ' $?`);
  const script = ['here=$PWD', ...lines, 'echo; cd "$here"', afterwards].join('\n');
  const { stdout, stderr } = box.exec('/bin/sh', ['-c', script, 'sh', ...args], { cwd });
  const [first, ...rest] = stdout.split('\n');
  const codes = first.split(' ');
  const works = (command, index) => codes[index] === '0' || (codes[index] === '1' && REPORTS.test(command));
  expect(
    commands.filter((command, index) => !works(command, index)),
    stderr,
  ).toEqual([]);
  return rest.join('\n');
}

test('every rule has a fault to be tried on', () => {
  expect([...new Set(CASES.map(({ id }) => id))].sort()).toEqual(RULES.map(({ id }) => id).sort());
});

test.each(CASES.map((each) => [each.title, each]))('%s', (_title, { id, scope, cured, build }) => {
  for (const { cwd, isNamed } of waysFor({ id, scope })) {
    const box = withPrograms(build());
    const args = isNamed ? [box.root] : [];
    const own = box.findings(...args, { cwd }).filter((finding) => finding.id === id);
    expect(own, `from ${cwd}`).not.toEqual([]);
    const commands = [...new Set(own.flatMap(commandsOf))];
    if (commands.length === 0 && !cured) return;

    const text = reportText({ findings: own });
    for (const command of commands) expect(text).toContain(command);
    // The baseline is to be mended first.
    if (id === 'baseline-broken') box.write({ [own[0].file]: {} });
    const after = paste(box, commands, cured ? 'hookctl doctor --json "$@"' : ':', { cwd, args });
    if (cured)
      expect(JSON.parse(after).findings).not.toContainEqual(expect.objectContaining({ id, message: own[0].message }));
  }
});

test.each([
  ['a secret', '--token ghp_0123456789abcdefghij0123456789'],
  ['a run of spaces', '"a  b"'],
  ['a command of hookctl', '`hookctl list`'],
])('a command with %s is not offered for pasting, since it would be shown changed', (_name, rest) => {
  const box = oneHook({
    scripts: { 'a.sh': '#!/bin/sh\n' },
    command: `$CLAUDE_PROJECT_DIR/.claude/hooks/a.sh ${rest}`,
  });
  expect(problems(box).filter(({ id }) => id === 'path-unquoted')).toMatchObject([
    { fix: 'Put double quotes around $CLAUDE_PROJECT_DIR.', fixable: true },
  ]);
});
