import { defineConfig } from 'vitest/config';

/** These need the real clients, or a package registry. */
const SLOW = [
  'test/clients/real/**/*.test.js',
  'test/packaging.test.js',
  'test/ci.test.js',
  'test/plan/powershell.test.js',
];
const PROCESSES = ['test/{clients,dispatch,plan,resident,tui}/**/*.test.js', 'test/compat.test.js'];
/** These run a second time, with `resident: true`. */
const BOTH_MODES = [
  'test/dispatch/{chain,failure,properties}.test.js',
  'test/builtins/{gate,workflow,wrap-up,presets}.test.js',
  'test/clients/real/claude/{cleanup,gates}.test.js',
  'test/clients/real/differential/claude-*.test.js',
];

export default defineConfig({
  // What scripts/build.js defines, for the tests that import the source.
  define: {
    BUNDLE_FOLDER: JSON.stringify(`${import.meta.dirname}/dist`),
    PACKAGE_VERSION: '"0"',
    BUILD_ID: '"source"',
  },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'fast',
          include: ['test/**/*.test.js'],
          exclude: [...SLOW, ...PROCESSES, '**/node_modules'],
          env: { TEST_SKIPS_ENTRIES: '1' },
        },
      },
      { extends: true, test: { name: 'processes', include: PROCESSES, exclude: [...SLOW, '**/node_modules'] } },
      { extends: true, test: { name: 'slow', include: SLOW } },
      { extends: true, test: { name: 'resident', include: BOTH_MODES, env: { TEST_WITH_RESIDENT: '1' } } },
    ],
    globalSetup: 'test/support/build.js',
    // Tests start real processes and wait on events. None asserts a speed, so the limit is only a backstop.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
});
