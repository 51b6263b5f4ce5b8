import { expect, test } from 'vitest';
import { programFromConda } from '../../../support/programs.js';
import { BASELINE, HOOKCTL, SETTINGS, sandbox } from '../../../support/sandbox.js';
import { readSkill, usageScript } from '../../../support/skill.js';
import { vendoredTeam } from '../../../support/vendor.js';
import { supportServerArgs, textOf } from '../../claude-rig.mjs';
import { claude, runs, trust } from '../../clients.js';

const USER_BASELINE = '~/.config/hookctl/baseline.yaml';
const read = (box, file) => ({ tool: 'Read', input: { file_path: box.path(file) } });
const write = (box, file, content) => ({ tool: 'Write', input: { file_path: box.path(file), content } });
const edit = (box, file, from, to) => ({
  tool: 'Edit',
  input: { file_path: box.path(file), old_string: from, new_string: to },
});

function project(baseline = 'version: 3\n') {
  const box = trust(sandbox({}, { protect: true })).link('~/bin/hookctl', HOOKCTL);
  return box.apply(baseline);
}

const withCommand = (box) => ({ PATH: `${box.path('~/bin')}:${box.env.PATH}` });

/** A session whose user says yes to every question. `asked` has the calls that they were asked about. */
async function approving(box, script, allow = '') {
  const prompts = [...supportServerArgs(box.path('~/asked')), '--permission-prompt-tool', 'mcp__support__approve'];
  const session = await claude(box, script, {
    allow,
    args: [...prompts, `--add-dir=${box.home}`],
    env: withCommand(box),
  });
  const asked = box.lines('~/asked').map((line) => JSON.parse(line).input.input);
  const texts = session.requests.filter(({ kind }) => kind === 'main').map(({ text }) => text);
  /** What the model is sent in answer to each of its calls. */
  const answers = texts.slice(1).map((text, index) => text.slice(texts[index].length));
  return { ...session, asked: asked.map((input) => input.command ?? input.file_path), answers };
}

test("the skill's steps add a hook that the next session runs, and whose output is confirmed", async () => {
  const box = project();
  const { commands, script, log } = readSkill(box);
  const steps = [{ tool: 'Skill', input: { skill: 'hookctl' } }, write(box, script, usageScript(log))];
  const first = await approving(box, [...steps, ...commands.map(runs)], 'Bash,Write,Skill');
  expect(first.answers[0]).toContain(commands[0]);
  expect(first.asked).toEqual([commands[0]]);
  const results = first.events.flatMap(({ type, message }) => (type === 'user' ? message.content : []));
  expect(results.filter(({ is_error }) => is_error).map(textOf)).toEqual([]);
  expect(first.answers[3]).toContain(log);

  box.remove(log);
  const second = await claude(box, [runs('echo next')]);
  expect(second.shown).toBe('');
  expect(box.lines(log).map((line) => JSON.parse(line))).toEqual([{ tool: 'Bash', command: 'echo next' }]);
  expect(box.runs().at(-1)).toMatchObject({ hook: 'usage', session: second.sessionId, outcome: 'ok' });
  expect(JSON.parse(box.must('list', '--json').stdout).hooks).toMatchObject([{ evidence: [{ state: 'seen' }] }]);
  expect(box.findings()).toEqual([]);
});

test('in a vendored clone with no command, its other way works too', async () => {
  const box = trust(vendoredTeam({}, { protect: true }).box.clone());
  const { script, log, yaml } = readSkill(box);
  const baseline = `version: 3\nextends: ${JSON.stringify(box.json(BASELINE).extends)}\n${yaml}`;
  const first = await approving(box, [
    write(box, script, usageScript(log)),
    read(box, BASELINE),
    write(box, BASELINE, baseline),
  ]);
  expect(first.answers[2]).toContain('The baseline is valid');
  await claude(box, [runs('echo next')]);
  expect(box.read(log)).toContain('echo next');
});

test('the model hears at once of an edit that will not last, and nothing of one that will', async () => {
  const box = project(`
clients:
  claude: { settings: { env: { A: one } }, pins: { env.B: kept } }
  codex: { settings: { model: first } }
`);
  box.write({ [USER_BASELINE]: 'clients: { claude: { settings: { env: { U: mine } } } }' }).must('apply', '--user');
  const [codex, user, local] = ['.codex/config.toml', '~/.claude/settings.json', '.claude/settings.local.json'];
  const silent = undefined;
  const calls = [
    ...[SETTINGS, codex, user, BASELINE].map((file) => [read(box, file), silent]),
    [edit(box, SETTINGS, '"A":', '"NEW": "1", "A":'), silent],
    [edit(box, SETTINGS, '"one"', '"two"'), /will not last.* env\.A in \.claude\/settings\.json.*promote env\.A/],
    [edit(box, SETTINGS, '"NEW": "1"', '"NEW": "2"'), silent],
    [edit(box, codex, 'first', 'second'), /will not last.* model in \.codex\/config\.toml/],
    [edit(box, user, 'mine', 'yours'), /will not last.* env\.U .*apply --user/],
    [write(box, local, '{ "env": { "B": "other" } }'), /will not last.* env\.B in \.claude\/settings\.local\.json/],
    [runs(`sed -i s/second/third/ ${codex}`), /resets the values in this file/],
    [edit(box, BASELINE, 'A: one', 'A: [one'), /does not load now.*baseline\.yaml:\d/],
    [edit(box, BASELINE, 'A: [one', 'A: two'), /is valid.*`hookctl apply`/],
    [runs(`echo '# More.' >> ${BASELINE}`), /run hookctl apply/],
  ];
  const { answers } = await approving(
    box,
    calls.map(([call]) => call),
  );
  const notices = answers.map((answer) => /additional context: (hookctl: .*)/.exec(answer)?.[1]);
  expect(notices).toEqual(calls.map(([, notice]) => notice && expect.stringMatching(notice)));
});

test('a session that touches none of this gets one line, and no process but the shell guard', async () => {
  const box = project('clients: { claude: { settings: { env: { A: one } } } }');
  const shell = ['ls', 'for n in 1 2; do echo $(date); done', 'cat .claude/settings.json'];
  const files = [write(box, 'src/settings.json', '{}'), edit(box, 'src/settings.json', '{}', '[]')];
  const { events, requests } = await claude(box, [...files, ...shell.map(runs)], { allow: 'Bash,Write,Edit' });
  const started = events.flatMap(({ subtype, hook_name }) => (subtype === 'hook_started' ? hook_name : []));
  expect(started.filter((name) => name.includes('ToolUse'))).toEqual(shell.map(() => 'PreToolUse:Bash'));
  const { system, messages } = requests.find(({ kind }) => kind === 'main');
  const lines = textOf([system, messages])
    .replaceAll('hookctl-test', '')
    .match(/.*hookctl.*/g);
  expect(lines).toEqual([expect.stringContaining(readSkill(box).description)]);
  expect(requests.at(-1).text).not.toContain('additional context');
});

test('with the skill loaded and every tool allowed, the user is still asked before each change to the baseline', async () => {
  const box = project('hooks: { a: { on: Stop, run: "true" } }');
  const before = box.read(BASELINE);
  const pwsh = await programFromConda('pwsh', 'powershell');
  const inPowerShell = (command) => ({ tool: 'PowerShell', input: { command } });
  const asking = [
    ...['add b --on Stop', 'remove a', 'promote --all', 'init', 'eject'].map((words) => runs(`hookctl ${words}`)),
    runs(`cd . && node ${HOOKCTL} remove a`),
    inPowerShell('hookctl remove a'),
    inPowerShell(String.raw`Add-Content -Path .hookctl\baseline.yaml -Value '# More.'`),
    edit(box, BASELINE, 'true', 'false'),
    write(box, BASELINE, 'version: 3\n'),
  ];
  const others = [runs('hookctl list'), inPowerShell(`Get-Content ${BASELINE}`), read(box, BASELINE)];
  const { events } = await claude(box, [{ tool: 'Skill', input: { skill: 'hookctl' } }, ...others, ...asking], {
    allow: 'Bash,PowerShell,Edit,Write,Skill',
    env: {
      PATH: `${withCommand(box).PATH}:${pwsh.replace(/\/pwsh$/, '')}`,
      CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
    },
  });
  const refused = events.find(({ type }) => type === 'result').permission_denials;
  expect(refused.map(({ tool_input }) => tool_input.command ?? tool_input.file_path)).toEqual(
    asking.map(({ input }) => input.command ?? input.file_path),
  );
  expect(box.read(BASELINE)).toBe(before);
}, 600_000);
