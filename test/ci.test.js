// The GitHub Action and the pre-commit hooks.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { runSteps } from './support/action-runner.js';
import { programFromConda } from './support/programs.js';
import { BASELINE, HOOKCTL, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';

const ACTIONLINT = 'actionlint=1.7.12';
const textOf = (name) => readFileSync(join(REPOSITORY, name), 'utf8');
const action = parse(textOf('action.yml'));

const healthy = () => sandbox({ [SETTINGS]: hooksOf({ Stop: ['true'] }) });
const broken = () => sandbox({ [SETTINGS]: hooksOf({ PreToolUse: ['true'] }, 'bash') });
const managed = () => sandbox().apply({ hooks: { a: { on: 'Stop', run: 'true' } } });
const drifted = () => managed().write({ [BASELINE]: { clients: { claude: { settings: { model: 'opus' } } } } });

const actionlint = () => programFromConda('actionlint', ACTIONLINT);

test("the project's own workflow passes actionlint", { timeout: 600_000 }, async () => {
  const file = '.github/workflows/test.yml';
  expect(await execa(await actionlint(), [file], { cwd: REPOSITORY, reject: false })).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
});

describe('the GitHub Action', () => {
  /** The last step alone, with the build that the other tests use. */
  const runAction = (box, inputs) => runSteps(box, action.runs.steps.slice(-1), { inputs, actionPath: REPOSITORY });

  test('passes actionlint, which finds a misspelt input', { timeout: 600_000 }, async () => {
    // actionlint reads an action's metadata where a workflow uses it, and its steps only in a workflow.
    const workflow = (given) => ({
      on: {
        workflow_call: {
          inputs: Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }])),
        },
      },
      jobs: { check: { 'runs-on': 'ubuntu-latest', steps: [{ uses: './', with: given }, ...action.runs.steps] } },
    });
    const program = await actionlint();
    const lint = (given) => {
      const box = sandbox({
        'action.yml': textOf('action.yml'),
        '.github/workflows/a.yml': stringify(workflow(given)),
      });
      box.git('init', '-q');
      return execa(program, [], { cwd: box.root, reject: false });
    };
    expect(await lint({ path: '.', strict: true, sarif: 'a.sarif' })).toMatchObject({ exitCode: 0, stdout: '' });
    expect((await lint({ strikt: true })).stdout).toContain('"strikt" is not defined');
  });

  test('passes with and without a baseline, and fails on an error or on drift', () => {
    expect([healthy, managed, broken, drifted].map((make) => runAction(make()).code)).toEqual([0, 0, 1, 1]);
  });

  test('takes a folder as text, fails on a warning when it is strict, and writes SARIF although it fails', () => {
    const path = '-a $(b)';
    const box = sandbox({ [`${path}/${SETTINGS}`]: hooksOf({ Stop: [{ command: 'true', timeout: 30000 }] }) });
    expect(runAction(box, { path }).code).toBe(0);
    expect(runAction(box, { path, strict: 'true', sarif: 'hooks.sarif' }).code).toBe(1);
    const [{ ruleId, locations }] = box.json('hooks.sarif').runs[0].results;
    expect([ruleId, decodeURIComponent(locations[0].physicalLocation.artifactLocation.uri)]).toEqual([
      'timeout-unit',
      `${path}/${SETTINGS}`,
    ]);
  });

  test.each([
    ['out/deep/hooks.sarif'],
    ['my reports/a b.sarif'],
    ['-'],
    ['--x/-y'],
    ['$(touch ran)/`touch ran`;*.sarif'],
    ['../beside/a.sarif'],
    ['reports/', 'reports/hookctl.sarif'],
    ['app', 'app/hookctl.sarif'],
  ])('writes SARIF to %s, from the workspace and not from the folder that it checks', (sarif, file = sarif) => {
    const box = sandbox({ [`app/${SETTINGS}`]: hooksOf({ PreToolUse: ['true'] }, 'bash') });
    expect(runAction(box, { path: 'app', sarif })).toMatchObject({ code: 1 });
    expect(box.json(file).runs[0].results).toMatchObject([{ ruleId: 'matcher-dead' }]);
    expect(box.exists('ran')).toBe(false);
  });

  test('takes absolute paths, and a folder that is named "-"', () => {
    const box = sandbox();
    box
      .sibling('project/-')
      .apply({})
      .write({ [BASELINE]: { clients: { claude: { settings: { model: 'opus' } } } } });
    for (const path of ['-', box.path('-')]) {
      const { code, stderr } = runAction(box, { path, sarif: box.path('~/new/a.sarif') });
      expect([code, stderr]).toEqual([1, expect.stringContaining('would make 2 changes')]);
    }
    expect(box.json('~/new/a.sarif').version).toBe('2.1.0');
  });

  test('fails on a folder that does not exist, and leaves no empty file to upload', () => {
    const box = sandbox();
    const { code, stderr } = runAction(box, { path: 'nowhere', sarif: 'a.sarif' });
    expect([code, stderr, box.exists('a.sarif')]).toEqual([2, expect.stringContaining('is not a folder'), false]);
  });

  test("checks a layer's own repository", () => {
    const layer = (match) =>
      sandbox({ 'baseline.yaml': `hooks:\n  a: { on: PreToolUse, match: ${match}, run: "true" }` });
    expect(['Bash', 'bash'].map((match) => runAction(layer(match), { strict: 'true' }).code)).toEqual([0, 1]);
  });

  test('builds once, although the check fails, and again only when its sources change', () => {
    const box = broken();
    const folder = box.path('~/my actions/hookctl');
    const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ':!test', ':!bench'];
    const sources = execFileSync('git', listing, { cwd: REPOSITORY, encoding: 'utf8' }).split('\0');
    const download = () => {
      if (box.exists(folder)) box.remove(folder);
      for (const name of sources.filter((each) => each && existsSync(join(REPOSITORY, each))))
        cpSync(join(REPOSITORY, name), join(folder, name));
    };
    // The runner gives a local action's path so.
    const run = () => runSteps(box, action.runs.steps, { actionPath: `${folder}/./` });

    download();
    // packaging.test.js has scripts/install.js fetch the packages. Here it finds them installed.
    for (const name of readdirSync(join(REPOSITORY, 'node_modules')))
      box.link(join(folder, 'node_modules', name), join(REPOSITORY, 'node_modules', name));
    const first = run();
    expect(first).toMatchObject({ code: 1, stdout: expect.stringContaining('matcher-dead') });
    expect(first.ran).toEqual(action.runs.steps.map(({ name }) => name));

    download();
    const second = run();
    expect(second).toMatchObject({ code: 1, stdout: first.stdout });
    expect(second.ran).toEqual(['Hash the sources of hookctl', 'Restore the build', 'Check the hooks']);
    expect(box.exists(join(folder, 'node_modules'))).toBe(false);

    box.write({ [join(folder, 'src/support/new.ts')]: '' });
    expect(runSteps(box, action.runs.steps.slice(0, 2), { actionPath: folder }).outputs.restore).toEqual({});
  });
});

test.each([
  ['hookctl-doctor', healthy, broken],
  ['hookctl-apply-check', managed, drifted],
])('the pre-commit hook %s passes, and fails when it should', (id, good, bad) => {
  const { entry } = parse(textOf('.pre-commit-hooks.yaml')).find((hook) => hook.id === id);
  const run = (box) =>
    box
      .link('~/bin/hookctl', HOOKCTL)
      .exec('sh', ['-c', entry], { env: { PATH: `${box.path('~/bin')}:${box.env.PATH}` } });
  expect([run(good()).code, run(bad()).code]).toEqual([0, 1]);
});
