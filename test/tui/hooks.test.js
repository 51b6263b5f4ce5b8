// The actions of the Hooks view, in a real terminal.

import { expect, test } from 'vitest';
import { changes, commitAll, stopOrder, TEAM, team } from '../support/drift.js';
import { USER_BASELINE } from '../support/plugins.js';
import { BASELINE, bash, hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';
import { until } from '../support/tmux.js';
import { Transcript } from '../support/transcript.js';
import { expectRestored, goTo, open, start, write } from './support.js';

const logs = (id, more = '', on = 'Stop') => `  ${id}: { on: ${on}, run: echo ${id} >> order.log${more} }\n`;
const withLayer = (layer, own) =>
  sandbox({ 'layer.yaml': `version: 3\nhooks:\n${layer}` }).apply(`version: 3\nextends: ./layer.yaml\n${own}`);

async function openHooks(box, options) {
  const terminal = await open(box, { args: '', ...options });
  await terminal.press('2').shows(/\d+ of \d+ /);
  return terminal;
}

async function move(terminal, id, ...keys) {
  await goTo(terminal, id).press('m').shows('Place the hook');
  return terminal.press(...keys, 'Enter');
}

test('a hook moves in the file with its comment, only after the review, and undo moves it back', async () => {
  const box = team();
  const before = box.snapshot();
  const terminal = await openHooks(box);
  await (await move(terminal, 'last', 'k')).shows(/M │ 2 last[\s\S]*Stop: last → first/);
  await terminal.press('Enter').shows(/Moves 1 hook[\s\S]*Stop: last → first[\s\S]*Must stay last/);
  await terminal.press('n').shows('1 marked');
  expect(box.snapshot()).toEqual(before);

  await write(terminal);
  await terminal.press('Escape').shows(/1 last.*\n.*2 first/);
  expect(box.read(BASELINE)).toBe(TEAM.replace(/( {2}first:.*\n)(.*\n.*\n)/, '$2$1'));
  expect([stopOrder(box), changes(box)]).toEqual([['last', 'first'], []]);
  box.must('undo');
  expect([box.read(BASELINE), stopOrder(box)]).toEqual([TEAM, ['first', 'last']]);
  await terminal.shows(/1 first.*\n.*2 last/);
});

test('several moves build on each other, in a JSON baseline, and a cleanup hook stays last', async () => {
  const hook = (id, more) => [id, { on: 'Stop', run: `echo ${id} >> order.log`, ...more }];
  const hooks = [hook('sweep', { cleanup: true }), hook('one'), hook('two'), hook('three')];
  const box = sandbox({ '.hookctl/baseline.json': { version: 3, hooks: Object.fromEntries(hooks) } });
  box.must('apply');
  const terminal = await openHooks(box);
  await goTo(terminal, 'sweep').press('m').shows('"sweep" is a cleanup hook, so it runs last');
  await (await move(terminal, 'one', 'G')).shows('Stop: two → three → one → sweep');
  await (await move(terminal, 'three', 'g')).shows('Stop: three → two → one → sweep');
  await write(terminal);
  expect(stopOrder(box)).toEqual(['three', 'two', 'one', 'sweep']);
  expect(Object.keys(box.json('.hookctl/baseline.json').hooks)).toEqual(['sweep', 'three', 'two', 'one']);
});

test('hooks that the client starts together get an order, and keep running once each', async () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['./one.sh', './two.sh'] }) });
  for (const id of ['one', 'two']) box.write({ [`${id}.sh`]: `#!/bin/sh\necho ${id} >> order.log\n` });
  box.must('init');
  const terminal = await openHooks(box);
  await goTo(terminal, 'two').press('m').shows('It now starts together');
  await terminal.press('k', 'Enter').shows('Stop: two → one');
  await write(terminal);
  expect([stopOrder(box), changes(box)]).toEqual([['two', 'one'], []]);
});

test("a layer's hooks are passed with a constraint, which a move back takes out, but its own constraints hold", async () => {
  const own = `hooks:\n${logs('mine')}`;
  const box = withLayer(logs('audit', ', required: true') + logs('report', ', after: audit'), own);
  const terminal = await openHooks(box);
  await (await move(terminal, 'report', 'k')).shows(
    /A layer says that "report" runs after "audit"[\s\S]*layer\.yaml:4/,
  );
  terminal.press('Escape');
  await (await move(terminal, 'mine', 'g')).shows('1 marked');
  expect(await write(terminal)).toContain('before: [audit, report]');
  expect(stopOrder(box)).toEqual(['mine', 'audit', 'report']);
  await (await move(terminal, 'audit', 'k')).shows('Stop: audit → mine → report');
  await write(terminal);
  expect([stopOrder(box), changes(box)]).toEqual([['audit', 'mine', 'report'], []]);
  expect(box.read('layer.yaml')).not.toContain('mine');
});

test('a constraint that says the opposite is taken out, and the review says so', async () => {
  const box = sandbox().apply(`hooks:\n${logs('one')}${logs('two', ', after: one')}${logs('three', ', after: two')}`);
  const terminal = await openHooks(box);
  await (await move(terminal, 'three', 'g')).shows('1 marked');
  expect(await write(terminal)).toContain('This takes "after: two" out of "three".');
  expect(stopOrder(box)).toEqual(['three', 'one', 'two']);
  expect(box.read(BASELINE)).toContain(logs('three') + logs('one') + logs('two', ', after: one'));
});

test("a move on one event leaves the hook's other events as they are", async () => {
  const both = logs('both', '', '[Stop, SessionEnd]');
  const box = sandbox().apply(`hooks:\n${logs('one')}${logs('ending', '', 'SessionEnd')}${both}`);
  const terminal = await openHooks(box);
  await (await move(terminal, 'Stop both', 'k')).shows('Stop: both → one');
  await write(terminal);
  box.occur('SessionEnd');
  expect([box.lines('order.log'), stopOrder(box)]).toEqual([
    ['ending', 'both'],
    ['both', 'one'],
  ]);
});

test.each([
  ['in a chain', () => team(), 'first', ['last']],
  ['that is direct', () => sandbox().apply(`hooks:\n${logs('solo')}`), 'solo', []],
  ['of a layer', () => withLayer(logs('audit') + logs('report'), ''), 'audit', ['report']],
  ['in a fresh clone', () => commitAll(sandbox().apply(`hooks:\n${logs('solo')}`)).clone(), 'solo', []],
])('a hook %s is disabled, and enabled again', async (_name, make, id, rest) => {
  const box = make();
  const [text, order] = [box.read(BASELINE), stopOrder(box)];
  const terminal = await openHooks(box);
  await goTo(terminal, id).press('d').shows('1 marked');
  expect(await write(terminal)).toContain('enabled: false');
  await terminal.shows(new RegExp(`Disabled.*\\n.*○ ${id} +Stop`));
  expect([stopOrder(box), changes(box)]).toEqual([rest, []]);

  await terminal.press('t').shows('is disabled');
  await terminal.press('d').shows('to be enabled');
  await write(terminal);
  expect([box.read(BASELINE), stopOrder(box), changes(box)]).toEqual([text, order, []]);
});

test('where a hook cannot be changed, the UI says why and what to do', async () => {
  const box = withLayer(logs('audit', ', required: true'), `hooks:\n${logs('apart', ', standalone: true')}`);
  box.write({
    '.claude/settings.local.json': { hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }] } },
    [USER_BASELINE]: `hooks:\n${logs('personal')}`,
  });
  box.must('apply', '--user');
  const terminal = await openHooks(box, { width: 200 });
  for (const [words, key, wanted] of [
    ['audit', 'd', 'is required by the layer layer.yaml'],
    ['audit', 'm', "is this baseline's only hook in the order of Stop"],
    ['apart', 'm', '"apart" is standalone'],
    ['personal', 'd', 'Change it in `hookctl --user`'],
    ['local', 'm', /is in \.claude\/settings\.local\.json.*press e/],
    ['local', 't', 'only the client can run'],
  ])
    expect(await goTo(terminal, words).press(key).shows(wanted)).not.toContain('1 marked');
});

test('a baseline that changes during the review is not overwritten', async () => {
  const box = team();
  const terminal = await openHooks(box);
  await terminal.press('d', 'Enter').shows('y write');
  const pid = Number(box.read('~/pid'));
  process.kill(pid, 'SIGSTOP');
  const edited = box.write({ [BASELINE]: `${TEAM}# A late thought.\n` }).snapshot();
  terminal.press('y');
  process.kill(pid, 'SIGCONT');
  await terminal.shows('nothing was written');
  expect(box.snapshot()).toEqual(edited);
  await write(terminal);
  expect(box.read(BASELINE)).toMatch(/enabled: false[\s\S]*A late thought/);
});

test('a test runs only once it is agreed to, on a sample or on the last real call, also without a baseline', async () => {
  const box = sandbox({
    [SETTINGS]: hooksOf({ PreToolUse: ['./guard.sh'] }, 'Bash'),
    'guard.sh': "#!/bin/sh\necho ran >> ran.log\ngrep -q deploy || exit 0\nprintf 'no \\033[2J deploys' >&2\nexit 2\n",
  });
  const terminal = await openHooks(box);
  await terminal.press('t').shows('This runs the hook for real');
  await terminal.press('Enter', 'Escape').shows('t test');
  expect(box.exists('ran.log')).toBe(false);
  await terminal.press('t', 'y').shows(/ran without a fault[\s\S]*guard +ok/);
  await terminal.press('l').shows('could not be tested');
  new Transcript(box).call(bash('deploy now'));
  await terminal.press('l').shows(/guard +blocked[\s\S]*no \\x1b\[2J deploys/);
  expect(box.lines('ran.log')).toHaveLength(2);
});

test('a failing hook is shown as faulty, and Esc ends one that hangs', async () => {
  const box = sandbox({ 'slow.sh': '#!/bin/sh\necho $$ > slow.pid\nexec sleep 100\n' });
  box.apply('hooks:\n  bad: { on: Stop, run: exit 7 }\n  slow: { on: Stop, run: ./slow.sh }\n');
  const terminal = await openHooks(box);
  await terminal.press('t', 'y').shows(/The hook has a fault[\s\S]*exit 7/);
  await terminal.press('Escape', 'j', 't', 'y').shows('Running…');
  const pid = await until(() => box.lines('slow.pid')[0]);
  await terminal.press('Escape').shows('t test');
  await until(() => box.exec('sh', ['-c', `ps -o stat= -p ${pid} | grep -v Z`]).code !== 0);
});

test('the editor gets the terminal, with the script or else the line of the entry, and its edit is shown', async () => {
  const box = sandbox({
    '~/my bin/vim':
      '#!/bin/sh\nprintf "editing [%s]" "$@"; echo\nIFS= read -r line\nfor file; do :; done\necho "$line" >> "$file"\n',
    "it's $(x).sh": '#!/bin/sh\n',
  });
  box.apply(`version: 3\nprotect: false\nhooks:\n  script: { on: Stop, run: ["./it's $(x).sh"] }\n${logs('inline')}`);
  const terminal = await openHooks(box, {
    width: 160,
    env: { VISUAL: `"${box.path('~/my bin/vim')}"`, EDITOR: 'false' },
  });
  await terminal.press('o').shows(`editing [${box.path("it's $(x).sh")}]`);
  await terminal.type('# typed').press('Enter').shows('q quit');
  expect(box.read("it's $(x).sh")).toBe('#!/bin/sh\n# typed\n');

  await terminal.press('j', 'o').shows(`editing [+5]editing [${box.path(BASELINE)}]`);
  await terminal
    .type(logs('added').trimEnd())
    .press('Enter')
    .shows(/3 added[\s\S]*`hookctl apply` applies/);
  await terminal.press('k', 'e').shows('editing [+4]');
  await terminal.press('C-c').shows('did not run to its end');
  await terminal.press('e').shows(/(editing \[\+4][\s\S]*){2}/);
  await terminal
    .type('  : [')
    .press('Enter')
    .shows(/! \S*baseline\.yaml:\d+.*not valid YAML/);
  await expectRestored(terminal.press('q'), 0);
});

test('an editor that is not installed is named', async () => {
  const terminal = await openHooks(team(), { env: { EDITOR: 'no-such-editor' } });
  await terminal.press('o').shows('The editor "no-such-editor" was not found');
});

test('a bare hookctl opens on the drift if there is any, needs no baseline, and prints the help off a terminal', async () => {
  const box = sandbox({ [SETTINGS]: hooksOf({ Stop: ['./notify.sh'] }) });
  const terminal = await open(box, { args: '' });
  expect(await terminal.shows(/no baseline[\s\S]*● Stop.*\n.*notify/)).not.toContain('SessionStart');
  await terminal.press('d').shows('`hookctl init` puts it in one');
  await terminal.press('1').shows('nothing can drift');
  box.write({ [BASELINE]: Buffer.from('hooks: [') });
  await terminal.shows('not valid YAML');
  box.write({ [BASELINE]: TEAM });
  await terminal.shows('baseline changed');
  await expectRestored(terminal.press('q'), 0);
  await terminal.type('clear; sh ~/open.sh').press('Enter').shows('╭─ Drift');
  expect(box.hookctl().stderr).toContain('Usage: hookctl');
});

test("hookctl --user changes the user's baseline, and keys can be typed ahead", async () => {
  const box = sandbox({ [USER_BASELINE]: `hooks:\n${logs('personal')}` });
  box.must('apply', '--user');
  const terminal = start(box, { args: '--user', typedAhead: ['d', 'Enter', 'y', 'q'] });
  expect(await expectRestored(terminal, 0)).toContain('Disabled 1 hook. `hookctl undo 2 --user`');
  expect(box.read('~/.claude/settings.json')).not.toContain('personal');
});
