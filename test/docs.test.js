import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { referencePages } from '../scripts/reference.js';
import { DIFFERENCE_NAMES } from './clients/real/differential/differences.js';
import { BASELINE, hooksOf, REPOSITORY, SETTINGS, sandbox } from './support/sandbox.js';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync(join(REPOSITORY, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(REPOSITORY, page), 'utf8');
const examples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text], index) => [`${page}, example ${index + 1}`, text]),
);

/** The files that the examples name. */
const NEIGHBOURS = {
  '../team/baseline.yaml': 'hooks: { team-lint: { on: Stop, run: lint }, team-chime: { on: Stop, run: chime } }',
  'node_modules/@acme/baseline/baseline.yaml': 'version: 3',
  '.hookctl/editorconfig': 'root = true\n',
  '.hookctl/rules.md': 'Run the tests.\n',
};

const isCases = ([, text]) => /^cases:/m.test(text);

test.each(examples.filter(isCases))('%s holds cases that pass', (_, text) => {
  const rules = { block: { command: '^git push' }, until: { command: '^npm test' }, resetBy: { tool: 'Edit' } };
  const box = sandbox({ [BASELINE]: { hooks: { tested: { use: 'gate', with: rules } } }, 'cases.yaml': text });
  box.write({
    [SETTINGS]: hooksOf({ PreToolUse: ['sh guard.sh'] }),
    'guard.sh': "grep -q 'rm -rf' || exit 0; echo no rm -rf >&2; exit 2",
  });
  expect(box.must('test', '--cases', 'cases.yaml').stdout).toContain('all passed');
});

/** Those for GitHub Actions and pre-commit are another program's. test/recipes.test.js has the repository for a git layer. */
const isBaseline = (example) => !isCases(example) && !/^(steps|repos):|"git\+/.test(example[1]);

test.each(examples.filter(isBaseline))('%s is a baseline that applies', (_, text) => {
  const [, usersFile] = /^# In (~\S+)/.exec(text) ?? [];
  expect(text).toMatch(/^version: 3\b/m);
  const scope = usersFile ? ['--user'] : [];
  const box = sandbox({ ...NEIGHBOURS, [usersFile ?? BASELINE]: text });
  box.must('apply', ...scope);
  expect(box.hookctl('apply', '--check', ...scope).code).toBe(0);
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(REPOSITORY, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the table of intended differences is the one that the differential tests know', () => {
  const section = read('docs/clients.md')
    .split(/^## /m)
    .find((text) => text.startsWith('Intended differences'));
  const names = [...section.matchAll(/^\| \*\*(.*?)\*\*/gm)].map(([, name]) => name);
  expect(names.toSorted()).toEqual(DIFFERENCE_NAMES.toSorted());
});

test('the generated pages are what `npm run docs` would write', () => {
  for (const [page, text] of referencePages()) expect(read(page), page).toBe(text);
});
