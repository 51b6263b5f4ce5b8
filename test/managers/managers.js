// The pinned package managers, set up to work in a sandbox without any network.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.js';
import { snapshotTo } from '../support/snapshot.js';

const PACKAGES = join(import.meta.dirname, 'node_modules');

const OFFLINE = {
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  pnpm_config_offline: 'true',
  pnpm_config_update_notifier: 'false',
  YARN_ENABLE_NETWORK: '0',
  YARN_ENABLE_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
};

/** Install scripts are not run here, so a native program is taken from its platform's package. */
const native = (scope, path) => join(PACKAGES, scope, readdirSync(join(PACKAGES, scope))[0], path);

/**
 * Gives a sandbox `shell(command)`, which must succeed. Only that has the managers and their global folders on its PATH, as
 * a terminal has and a client that is started from the desktop has not.
 */
export function withManagers(box) {
  if (!existsSync(PACKAGES))
    throw new Error('The managers are not installed. Run: node scripts/install.js test/managers');
  for (const name of ['npm', 'npx', 'yarn', 'publint']) box.link(`~/managers/${name}`, join(PACKAGES, '.bin', name));
  box.link('~/managers/pnpm', native('@pnpm', 'pnpm')).link('~/managers/bun', native('@oven', 'bin/bun'));
  const folders = ['~/managers', '~/npm/bin', '~/.local/share/pnpm/bin', '~/.bun/bin'].map((name) => box.path(name));
  box.terminal = { PATH: [...folders, box.env.PATH].join(':') };
  box.shell = (command, cwd) => {
    const env = { ...OFFLINE, ...box.terminal, npm_config_prefix: box.path('~/npm') };
    const result = box.exec('sh', ['-c', command], { cwd, env });
    expect(result.code, `${command}\n${result.stdout}${result.stderr}`).toBe(0);
    return result;
  };
  return box;
}

/** A sandbox whose project is a clone of this repository, with the build tools installed. */
export function source(whenDone) {
  const box = withManagers(sandbox({}, { whenDone }));
  snapshotTo(box.root);
  return box.link('node_modules', join(REPOSITORY, 'node_modules'));
}
