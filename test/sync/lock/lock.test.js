import { expect, test } from 'vitest';
import { commitAll, setLive } from '../../support/drift.js';
import { BASELINE, SETTINGS, sandbox } from '../../support/sandbox.js';

const LOCK = '.hookctl/lock.json';
const SHARED = `version: 3
clients:
  codex: { settings: { model_verbosity: low } }
  claude:
    settings:
      env: { STAGE: staging }
      permissions:
        allow:
          - Bash(npm test)
          - Bash(curl *)
    pins: { model: opus }
hooks:
  review: { on: Stop, clients: [claude], standalone: { type: prompt, prompt: Done yet } }
files:
  NOTES.md: { template: rules.md }
  .mcp.json: { settings: { mcpServers: { docs: { command: docs-server } } } }
`;

const shared = (baseline = SHARED) => commitAll(sandbox({ 'rules.md': 'Be brief.\n' }).apply(baseline));
const without = (box, text) => box.write({ [BASELINE]: box.read(BASELINE).replace(new RegExp(`.*${text}.*\n`), '') });

test.each([
  ['curl', SETTINGS, 'curl'],
  ['STAGE', SETTINGS, 'staging'],
  ['pins', SETTINGS, 'opus'],
  ['review', SETTINGS, 'Done yet'],
  ['codex', '.codex/config.toml', 'verbosity'],
  ['codex', '.codex/hooks.json', 'hookctl'],
  ['NOTES', 'NOTES.md', 'brief'],
  ['mcpServers', '.mcp.json', 'docs-server'],
])('in a fresh clone, the line with %s leaves the baseline and so %s', (line, file, text) => {
  const clone = shared().clone();
  clone.must('apply', '--check');
  expect(without(clone, line).hookctl('apply', '--check').code).toBe(1);
  clone.must('apply');
  expect(clone.exists(file) ? clone.read(file) : '').not.toContain(text);
  clone.must('apply', '--check');
});

test('what somebody added or edited by hand stays', () => {
  const box = shared().edit(SETTINGS, ({ permissions }) => permissions.allow.push('Bash(ls)'));
  const clone = commitAll(setLive(box, { env: { STAGE: 'mine' } })).clone();
  without(without(clone, 'curl'), 'STAGE').must('apply');
  expect(clone.json(SETTINGS)).toMatchObject({
    env: { STAGE: 'mine' },
    permissions: { allow: ['Bash(npm test)', 'Bash(ls)'] },
  });
});

test('its values are sorted, and it is one item a line, the same on every machine, and spells out no value but a rule', () => {
  const box = shared();
  const clone = box.clone();
  clone.remove(LOCK);
  expect(clone.hookctl('apply', '--check').code).toBe(1);
  clone.must('apply');
  expect(clone.read(LOCK)).toBe(box.read(LOCK));
  const items = box.lines(LOCK).slice(3, -2);
  const values = items.filter((line) => !/"(hook|client)":/.test(line));
  expect(values).toEqual(values.toSorted());
  expect(items).toHaveLength(box.json(LOCK).generated.length);
  expect(box.read(LOCK)).toContain('Bash(curl *)');
  expect(box.read(LOCK)).not.toMatch(/staging|\/tmp/);
});

test('apply settles a merge conflict in it, and takes out what either side has revoked', () => {
  const box = shared();
  box.git('checkout', '-qb', 'other');
  commitAll(box.apply(SHARED.replace('Bash(curl *)', 'Bash(make)')));
  box.git('checkout', '-q', 'main');
  commitAll(box.apply(SHARED.replace('Bash(curl *)', 'Bash(ninja)')));
  const clone = box.clone();
  clone.exec('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', 'merge', 'origin/other']);
  expect(clone.read(LOCK)).toContain('<<<<<<<');
  clone.git('checkout', '--ours', BASELINE);
  clone.git('checkout', '--theirs', SETTINGS);

  clone.must('apply');

  expect(clone.json(SETTINGS).permissions.allow).toEqual(['Bash(npm test)', 'Bash(ninja)']);
  expect(clone.read(LOCK)).toBe(box.read(LOCK));
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ["a formatter's layout", (text) => JSON.stringify(JSON.parse(text), null, 4)],
])('with %s it is no drift, and still works', (_, resave) => {
  const clone = shared().clone();
  clone.write({ [LOCK]: resave(clone.read(LOCK)) }).must('apply', '--check');
  without(clone, 'curl').must('apply');
  expect(clone.read(SETTINGS)).not.toContain('curl');
});

test('a clone that git checks out with CRLF passes the check', () => {
  const clone = shared().write({ '.hookctl/.gitattributes': 'run text eol=lf\n' });
  commitAll(clone).git('clone', '-q', '-c', 'core.autocrlf=true', '.', '../crlf');
  clone.sibling('crlf').must('apply', '--check');
});

test("a link to another of the project's files is not written through", () => {
  const box = shared()
    .write({ 'package.json': { name: 'app' } })
    .link(LOCK, 'package.json');
  expect(box.hookctl('apply').stderr).toContain("is not hookctl's");
  expect(box.json('package.json')).toEqual({ name: 'app' });
});

test("a newer release's is left as it is", () => {
  const box = shared().write({ [LOCK]: { version: 9 } });
  expect(box.hookctl('apply').stderr).toContain('a newer hookctl wrote this file');
  expect(box.json(LOCK)).toEqual({ version: 9 });
});
