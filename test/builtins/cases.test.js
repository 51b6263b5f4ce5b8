// The commands in these files are only ever judged. Nothing runs them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.js';

const PRESETS = join(REPOSITORY, 'baseline');
const USER_GATES = join(import.meta.dirname, 'commands');

function expectPassing(box, ...files) {
  const { code, stdout, stderr } = box.hookctl('test', '--cases', ...files);
  expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: expect.stringContaining('all passed'), stderr: '' });
}

test.each(readdirSync(PRESETS).filter((name) => name.endsWith('.yaml')))('the preset %s passes its cases', (name) => {
  const preset = name.replace('.yaml', '');
  const files = readdirSync(join(PRESETS, 'tests')).filter((file) => file.startsWith(preset));
  expectPassing(
    sandbox().apply({ extends: `hookctl:${preset}` }),
    ...files.map((file) => join(PRESETS, 'tests', file)),
  );
});

test.each(readdirSync(join(REPOSITORY, 'templates/init')))('the template %s passes its cases', (name) => {
  const box = sandbox();
  box.must('init', '--template', name);
  expectPassing(box);
});

test.each(readdirSync(join(USER_GATES, 'tests')))("users' gates pass %s", (name) => {
  const box = sandbox().apply(readFileSync(join(USER_GATES, 'baseline.yaml'), 'utf8'));
  expectPassing(box, join(USER_GATES, 'tests', name));
});
