// Runs programs on Windows: natively, or through the launcher that TEST_WINDOWS_LAUNCHER names, such as one for Wine.
// A launcher is called as `LAUNCHER [NAME=VALUE]... PROGRAM [ARG]...`, and shows this machine's files as drive Z.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { IS_WINDOWS as IS_NATIVE, WINDOWS_VARIABLES } from '../support/platform.js';
import { HOOKCTL, sandbox } from '../support/sandbox.js';

const { TEST_WINDOWS_LAUNCHER: LAUNCHER } = process.env;
const IS_AVAILABLE = IS_NATIVE || Boolean(LAUNCHER);

if (!IS_AVAILABLE)
  console.warn('The Windows tests are skipped: this is not Windows, and TEST_WINDOWS_LAUNCHER is not set.');

export const onWindows = describe.skipIf(!IS_AVAILABLE);

export { GIT_BASH } from '../support/platform.js';

/** A path of this machine's, as a Windows program takes it. */
export const windowsPath = (path) => (IS_NATIVE ? path : `Z:${path.replaceAll('/', '\\')}`);

/** The arguments of `spawn` for a Windows program that has `home` as its user's folder. */
export function windowsCommand(home, program, args, { env, ...options } = {}) {
  const folders = {
    USERPROFILE: home,
    LOCALAPPDATA: join(home, 'AppData/Local'),
    APPDATA: join(home, 'AppData/Roaming'),
  };
  const own = Object.entries(folders).map(([name, path]) => [name, windowsPath(path)]);
  const variables = [...own, ...Object.entries(env ?? {})].filter(([, value]) => value !== undefined);
  if (!IS_NATIVE) return [LAUNCHER, [...variables.map((pair) => pair.join('=')), program, ...args], options];
  const system = Object.entries(process.env).filter(([name]) => WINDOWS_VARIABLES.test(name));
  return [program, args, { ...options, env: Object.fromEntries([...system, ...variables]) }];
}

/** A sandbox whose `exec`, `hookctl`, `must`, `apply` and `findings` run on Windows. `box.windows(name)` spells a path. */
export function windowsBox(files, options) {
  const box = sandbox(files, { name: 'my proj é', resident: false, ...options });
  const git = box.exec.bind(box);
  box.windows = (name = '.') => windowsPath(box.path(name));
  box.exec = (program, args, { cwd = '.', env, input = '' } = {}) => {
    // The tests' own git need not be a Windows program.
    if (program === 'git' && !IS_NATIVE) return git(program, args);
    const given = { cwd: box.path(cwd), env, input, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const { status, stdout, stderr, error } = spawnSync(...windowsCommand(box.home, program, args, given));
    expect(error).toBeUndefined();
    return { code: status, stdout, stderr };
  };
  box.hookctl = (...args) => {
    const given = typeof args.at(-1) === 'object' ? args.pop() : {};
    return box.exec('node', [windowsPath(HOOKCTL), ...args], given);
  };
  return box;
}
