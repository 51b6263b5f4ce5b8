import { lutimesSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditTable } from '../evidence/sqlite.js';
import { setLive, TEAM, team } from '../support/drift.js';
import { STATE_HOME } from '../support/platform.js';
import { SETTINGS, sandbox } from '../support/sandbox.js';

function age(box, folder, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  for (const name of ['.', ...readdirSync(box.path(folder), { recursive: true })])
    lutimesSync(join(box.path(folder), name), then, then);
}

let sessions = 0;
const start = (box) => box.fire('SessionStart', { session_id: `session-${++sessions}` });
const projects = (box) => readdirSync(box.path(`${STATE_HOME}/projects`)).map((name) => name.split('-')[0]);

test.each([
  ['a plain baseline', ''],
  [
    'expect: sqlite',
    '  audit: { on: Stop, run: "true", expect: { sqlite: audit.db, table: dispatches, column: advice } }\n',
  ],
])('with %s, a start drops old sessions and caches', (_, more) => {
  const box = auditTable(sandbox()).apply(TEAM + more);
  box.fire('SessionStart', { session_id: 'recent' });
  box.fire('Stop');
  const leftovers = [`${box.state}/sessions/ended/session.json`, `${STATE_HOME}/cache/old-release.bin`];
  age(box.write(Object.fromEntries(leftovers.map((file) => [file, '{}']))), STATE_HOME, 40);
  start(box);
  expect(leftovers.map(box.exists)).toEqual([false, false]);
});

test("old backups of clear go, and a project's few backups of settings stay however old", () => {
  const box = setLive(sandbox().apply(`${TEAM}clear: [.cache]\n`), { model: 'haiku' });
  for (const text of ['one', 'two']) start(box.write({ '.cache/file': text }));
  age(box, STATE_HOME, 400);
  start(box.write({ '.cache/file': 'three' }));
  const listed = box.must('undo', '--list').stdout;
  expect(listed.match(/\bclear\b/g)).toHaveLength(1);
  box.must('undo', /^\s*(\d+)\s.*\bstart\b/m.exec(listed)[1]);
  expect(box.json(SETTINGS).model).toBe('haiku');
});

test("a deleted project's state goes after 90 idle days, and after a year where its disk may be unmounted", () => {
  const box = team();
  for (const name of ['deleted', 'idle', 'disk/unmounted']) box.sibling(name).apply(TEAM);
  for (const name of ['../deleted', '../disk']) box.remove(name);
  const after = (days) => {
    age(box, STATE_HOME, days);
    start(box);
    return projects(box);
  };
  expect(after(80)).toEqual(['deleted', 'idle', 'project', 'unmounted']);
  expect(after(100)).toEqual(['idle', 'project', 'unmounted']);
  expect(after(400)).toEqual(['idle', 'project']);
});
