// A team whose policy is a git repository, and whose project has no Node packages.
import { expect } from 'vitest';
import { commitAll } from './drift.js';
import { BASELINE, bash, sandbox } from './sandbox.js';

export const VENDOR = '.hookctl/vendor';
export const MANIFEST = `${VENDOR}/vendor.json`;
export const LAYER = `${VENDOR}/layers/policy`;

export const policyText = (command) => `version: 3
hooks:
  no-forbidden:
    use: gate
    required: true
    with:
      block: { command: "${command}" }
      reason: The policy forbids it.
  first: { on: Stop, run: hooks/first.sh }
  second: { on: Stop, run: hooks/second.sh, after: first }
  sweep: { on: Stop, run: hooks/sweep.sh, cleanup: true }
`;

/** The earlier a hook is, the longer it takes, so hooks that started together would end in reverse. */
const script = (name, pause) => `#!/bin/sh\nsleep ${pause}\necho ${name} >> order.log\n`;
export const ORDER = ['first', 'second', 'sweep'];

/** Commits files to a layer's repository, and tags the commit. */
export function release(policy, tag, files) {
  commitAll(policy.write(files)).git('tag', '--force', tag);
  return policy;
}

/** `name(ref)` is the policy as `extends` names it. The project has a baseline that extends v1, and has run nothing yet. */
export function teamWithPolicy(baseline = {}, options = {}) {
  const box = sandbox(
    // Python's usual list has `dist`, and Go's has `vendor`.
    { 'pyproject.toml': '[project]\nname = "app"\n', '.gitignore': 'dist/\nlib/\nvendor/\n*.log\n*.made\n' },
    options,
  );
  box.git('init', '-q', '-b', 'main');
  const policy = release(box.sibling('policy'), 'v1', {
    'baseline.yaml': policyText('^touch forbidden'),
    ...Object.fromEntries(ORDER.map((name, index) => [`hooks/${name}.sh`, script(name, (2 - index) / 10)])),
  });
  const name = (ref) => `git+file://${policy.root}#${ref}`;
  const extend = (ref) => box.write({ [BASELINE]: { ...baseline, extends: [name(ref)] } });
  return { box: extend('v1'), policy, name, extend };
}

/** The same, vendored and committed. */
export function vendoredTeam(baseline, options) {
  const team = teamWithPolicy(baseline, options);
  team.box.must('vendor');
  commitAll(team.box);
  return team;
}

/** A clone in which every call goes through the `run` script, which has no other hookctl to find. */
export function bareClone(box) {
  const clone = box.clone();
  clone.spawns = true;
  return clone;
}

export const denies = (box, command) => box.occur('PreToolUse', bash(command)).isDenied;

/** A gate that nobody can judge denies everything, so a call must also get through. */
export function expectGate(box, command = 'touch forbidden') {
  expect([denies(box, command), denies(box, 'ls')]).toEqual([true, false]);
}

export const status = (box) => box.git('status', '--porcelain');

export const vendorFindings = (box, ...args) => box.findings(...args).filter(({ id }) => id.startsWith('vendor-'));

/** Runs a command that must fail, and leave the baseline's folder as it was. Returns what it said. */
export function refusal(box, ...args) {
  const before = box.snapshot('.hookctl');
  const { code, stderr } = box.hookctl(...args);
  expect(code, stderr).toBe(2);
  expect(box.snapshot('.hookctl')).toEqual(before);
  expect(stderr).not.toMatch(/bug in hookctl|hookctl-vendor-/);
  return stderr;
}
