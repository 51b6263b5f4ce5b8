// The GitHub Action and the pre-commit hooks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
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

describe('the GitHub Action', () => {
  /** Runs the steps as a runner does. The first builds hookctl, as packaging.test.js has npm do. */
  function runAction(box, inputs = {}) {
    const [, { run, env }] = action.runs.steps;
    const filled = (text) =>
      text.replace(/\$\{\{ inputs\.(\w+) \}\}/, (_, name) => inputs[name] ?? action.inputs[name].default);
    const variables = Object.fromEntries(Object.entries(env).map(([name, text]) => [name, filled(text)]));
    return box.exec('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
      env: { ...variables, GITHUB_ACTION_PATH: REPOSITORY },
    });
  }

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
