import { defineConfig } from 'vitest/config';

// `npm run test:fast` runs the project `fast`, `npm test` all but those named `all-*`, and `npm run test:all` every one.

/** The main job, on each real client. */
const MAIN_JOB = ['test/clients/real/{whole-job,scenario}.test.js'];
const REAL_CLIENTS = ['test/clients/real/**/*.test.js'];
/** These need a system package, a program from conda-forge or a package registry. */
const SYSTEM = [
  'test/tui/**/*.test.js',
  'test/cli/completion.test.js',
  'test/plan/powershell.test.js',
  'test/clients/editors.test.js',
  'test/{ci,packaging}.test.js',
  'test/managers/*.test.js',
];
/** These run on Windows, or through a launcher. See test/windows/support.js. */
const WINDOWS = ['test/windows/**/*.test.js'];
/** These need no POSIX system, so Windows runs them too. */
const PORTABLE = [
  'test/baseline/edit.test.js',
  'test/builtins/{inject,normalize,recall,workflow}.test.js',
  'test/cli/{help,list-all,workflow}.test.js',
  'test/doctor/rules/{clients,index}.test.js',
  'test/formats/*.test.js',
  'test/shell/{scripts,trace}.test.js',
  'test/store/{migrations,prune}.test.js',
  'test/support/secrets.test.js',
  'test/sync/{adopt/installed,compare/diff,promote/local-rules,promote/own-entries}.test.js',
  'test/testing/builtins.test.js',
];
/** These start the generated entries and scripts, as a client does. */
const ENTRIES = ['test/{clients,dispatch,plan,resident}/**/*.test.js', 'test/compat.test.js'];
/** These kill commands, wait for timers, or try very many cases. */
const LONG = [
  'test/builtins/cases.test.js',
  'test/doctor/{one-view,pasted}.test.js',
  'test/evidence/evidence.test.js',
  'test/recipes.test.js',
  'test/session/{follow,hold}.test.js',
  'test/store/{record,relocate}.test.js',
  'test/sync/{connections,direct,neighbours,neighbours-property,outranking,scale}.test.js',
  'test/sync/adopt/{eject,eject-files,only-adds}.test.js',
  'test/sync/{apply/watch,lock/layers,promote/notices,write/faults}.test.js',
];
/** These replace a module, which is safe only in a worker that shares none with other files. */
const WITH_MOCKS = ['test/doctor/rules/policy.test.js'];
/** These run a second time, with `resident: true`. */
const WITH_RESIDENT = [
  'test/dispatch/{chain,failure,properties}.test.js',
  'test/builtins/{gate,workflow,wrap-up,presets}.test.js',
  'test/clients/real/claude/{cleanup,gates}.test.js',
  'test/clients/real/differential/claude-*.test.js',
];
/** These run a second time, under BusyBox's shell. */
const WITH_BUSYBOX = ['test/plan/{fail-closed,run-search,run-advice}.test.js', 'test/resident/calls.test.js'];

const project = (name, include, { exclude = [], ...options } = {}) => ({
  extends: true,
  test: { name, include, exclude: [...exclude, '**/node_modules'], ...options },
});

const POSIX_PROJECTS = [
  project('fast', ['test/**/*.test.js'], {
    exclude: [...SYSTEM, ...WINDOWS, ...ENTRIES, ...LONG, ...WITH_MOCKS],
    env: { TEST_SKIPS_ENTRIES: '1' },
    // A worker then loads the built CLI once, and not for each file.
    isolate: false,
  }),
  project('long', [...LONG, ...WITH_MOCKS], { env: { TEST_SKIPS_ENTRIES: '1' } }),
  project('entries', ENTRIES, { exclude: [...SYSTEM, ...REAL_CLIENTS] }),
  project('main-job', MAIN_JOB),
  project('all-clients', REAL_CLIENTS, { exclude: MAIN_JOB }),
  project('all-system', SYSTEM),
  project('all-windows', WINDOWS),
  project('all-resident', WITH_RESIDENT, { env: { TEST_WITH_RESIDENT: '1' } }),
  project('all-busybox', WITH_BUSYBOX, { env: { TEST_WITH_BUSYBOX: '1' } }),
];

const WINDOWS_PROJECTS = [project('fast', PORTABLE, { env: { TEST_SKIPS_ENTRIES: '1' } }), project('windows', WINDOWS)];

export default defineConfig({
  // What scripts/build.js defines, for the tests that import the source.
  define: {
    BUNDLE_FOLDER: JSON.stringify(`${import.meta.dirname}/dist`),
    PACKAGE_VERSION: '"0"',
    BUILD_ID: '"source"',
  },
  test: {
    projects: process.platform === 'win32' ? WINDOWS_PROJECTS : POSIX_PROJECTS,
    globalSetup: 'test/support/build.js',
    // Tests start real processes and wait on events. None asserts a speed, so the limit is only a backstop.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: '100%',
  },
});
