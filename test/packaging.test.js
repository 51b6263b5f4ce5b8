// Builds and installs hookctl from a clone with this machine's npm, and has the installed copy guard a tool call.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BASELINE, bash, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';
import { snapshotTo } from './support/snapshot.js';

const INSTALL_MS = 600_000;
let work;
let repository;

/** npm alone keeps the caller's environment, for its registry and cache. It runs no hookctl command. */
function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(config_(local_|global_)?prefix|package|lifecycle)|NODE_ENV)/.test(name),
    ),
  );
  return execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, env, extendEnv: false });
}

beforeAll(() => {
  work = mkdtempSync(join(tmpdir(), 'hookctl-install-'));
  repository = join(work, 'source');
  snapshotTo(repository);
});
afterAll(() => rmSync(work, { recursive: true, force: true }));

const project = () =>
  sandbox({ 'package.json': { name: 'app' }, [SETTINGS]: hooksOf({ PreToolUse: ['echo guarded >&2; exit 2'] }) });

function expectToWork(box, program) {
  expect(box.exec(box.path(program), ['init'])).toMatchObject({ code: 0 });
  box.write({ [BASELINE]: `${box.read(BASELINE)}record: true\n` });
  expect(box.exec(box.path(program), ['apply'])).toMatchObject({ code: 0 });
  expect(box.fire('PreToolUse', bash('ls')).reply.hookSpecificOutput.permissionDecisionReason).toMatch(
    /^\[[\w-]+\]: guarded$/,
  );
  box.write({ [SETTINGS]: hooksOf({ SessionStart: [box.entry('SessionStart')] }) });
  expect(box.fire('SessionStart').reply.systemMessage).toMatch(/^hookctl reset .*hooks in/);
}

async function installGlobally(box, source) {
  mkdirSync(box.path('~/prefix/lib'), { recursive: true });
  await npm(box.home, 'install', '--global', '--prefix', box.path('~/prefix'), source);
  expectToWork(box, '~/prefix/bin/hookctl');
}

test('from a packed tarball', { timeout: INSTALL_MS }, async () => {
  const { stdout } = await npm(repository, 'pack', '--pack-destination', work);
  const box = project();
  await installGlobally(box, join(work, stdout.split('\n').at(-1)));
  expect(box.exists('~/prefix/lib/node_modules/hookctl/dist/baseline.schema.json')).toBe(true);
  expect(box.exists('~/prefix/lib/node_modules/hookctl/node_modules')).toBe(false);
});

test('from git, globally', { timeout: INSTALL_MS }, () => installGlobally(project(), `git+file://${repository}`));

test('from git, as a dev dependency', { timeout: INSTALL_MS }, async () => {
  const box = project();
  await npm(box.root, 'install', '--save-dev', `git+file://${repository}`);
  expectToWork(box, 'node_modules/.bin/hookctl');

  const load = createRequire(box.path('package.json'));
  expect(load('hookctl/baseline.schema.json').properties).toHaveProperty('hooks');
  expect(load('hookctl/cases.schema.json').properties).toHaveProperty('cases');
  expect(load('hookctl/dist/baseline.schema.json')).toBe(load('hookctl/baseline.schema.json'));
  const { yaml } = load('hookctl/package.json').devDependencies;
  expect(load('hookctl/sbom.cdx.json').components).toContainEqual(
    expect.objectContaining({ name: 'yaml', purl: `pkg:npm/yaml@${yaml}` }),
  );
});

test.each(['package-lock.json', 'test/clients/package-lock.json', 'test/managers/package-lock.json'])(
  '%s names no registry',
  (file) => {
    expect(readFileSync(join(REPOSITORY, file), 'utf8')).not.toContain('"resolved"');
  },
);
