// Copies of hookctl and stand-ins for Node that a test may break.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { STATE_HOME } from './platform.js';
import { REPOSITORY } from './sandbox.js';

export const LOCATION = `${STATE_HOME}/location`;

/** Installs the built package in a folder, and returns a function that runs its CLI. */
export function installCopy(box, folder, source = REPOSITORY) {
  rmSync(box.path(folder), { recursive: true, force: true });
  for (const name of ['package.json', 'LICENSE', 'bin', 'dist', 'baseline', 'templates'])
    cpSync(join(source, name), box.path(join(folder, name)), { recursive: true });
  return (...args) => {
    const result = box.exec(process.execPath, [box.path(join(folder, 'bin/hookctl.js')), ...args]);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
}

/** Makes this the Node that `apply` recorded. */
export function recordNode(box, script) {
  const [, ...copies] = box.read(LOCATION).split('\n');
  return box.write({ '~/recorded/node': script, [LOCATION]: [box.path('~/recorded/node'), ...copies].join('\n') });
}

/** Options for `fire` that leave only this Node to be found on the PATH. */
export function onlyNode(box, script) {
  box.write({ '~/only/node': script });
  const tools = box.exec('sh', ['-c', 'for name in sh cat grep sed head readlink; do command -v $name; done']);
  box.exec('ln', ['-s', ...tools.stdout.trim().split('\n'), box.path('~/only')]);
  return { env: { PATH: box.path('~/only') } };
}

/** The ways in which a Node fails. The old one lacks what Node 18 lacks. */
export const BAD_NODES = {
  'is too old': `#!/bin/sh\nexec '${process.execPath}' --import 'data:text/javascript,delete process.getBuiltinModule' "$@"\n`,
  'lacks a library': '#!/bin/sh\necho "node: error while loading shared libraries: libicui18n.so.74" >&2\nexit 127\n',
  crashes: '#!/bin/sh\nkill -SEGV $$\n',
  'is a shim that ends in silence': '#!/bin/sh\nexit 0\n',
  'is a shim that reads the payload and prints advice': '#!/bin/sh\ncat >/dev/null\necho "No version is set"\nexit 2\n',
};
