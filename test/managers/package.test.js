// What would be published.
import { expect, test } from 'vitest';
import { source } from './managers.js';

const CONTENTS = [
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  'LICENSE',
  'README.md',
  'baseline',
  'bin',
  'dist',
  'docs',
  'package.json',
  'templates',
];

test('the package is small, holds nothing of the development, and leaves the work tree as it was', () => {
  const box = source();
  const { stdout, stderr } = box.shell('npm publish --dry-run --json');
  const { files, size } = JSON.parse(stdout).hookctl;
  expect(new Set(files.map(({ path }) => path.split('/')[0]))).toEqual(new Set(CONTENTS));
  expect(size).toBeLessThan(4_000_000);
  expect(stderr).not.toContain('auto-corrected');
  expect(box.git('status', '--porcelain')).toBe('');
});

test('publint finds no fault in the tarball', () => {
  expect(source().shell('npm pack && publint run --strict hookctl-*.tgz').stdout).toContain('All good');
});

test('a copy that was never built says so', () => {
  expect(source().exec(process.execPath, ['bin/hookctl.js', '--version'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('was never built'),
  });
});
