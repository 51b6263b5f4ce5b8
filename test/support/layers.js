// A team whose policy is an npm package, of which each machine has its own copy.
import { commitAll } from './drift.js';
import { sandbox } from './sandbox.js';

export const POLICY = 'node_modules/@acme/policy';
export const RULE = 'Read(./secret.txt)';
const gate = (command) => ({ use: 'gate', with: { block: { command } } });
const denying = (...deny) => ({ claude: { settings: { permissions: { deny } } } });

/** 1.10.0 adds a rule. Its number is the later one, though not in the alphabet. */
export const OLD = { version: '1.9.0', clients: denying('WebFetch'), hooks: { gate: gate('^touch forbidden') } };
export const NEW = { ...OLD, version: '1.10.0', clients: denying('WebFetch', RULE) };

export const install = (box, { version, ...baseline }) =>
  box.write({ [`${POLICY}/package.json`]: { version }, [`${POLICY}/baseline.yaml`]: baseline });

/** `mate` has applied the old policy, and has pulled the commit that takes `next` without installing it. */
export function afterUpdate(next = NEW) {
  const origin = install(sandbox({ '.gitignore': 'node_modules\n', 'secret.txt': 'swordfish\n' }), OLD);
  const mate = install(commitAll(origin.apply({ extends: '@acme/policy' })).clone(), OLD);
  mate.must('apply');
  install(origin, next).must('apply');
  commitAll(origin);
  mate.git('pull', '-q');
  return { origin, mate };
}
