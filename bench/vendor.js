// Times `hookctl vendor` with a layer from git, and a session's calls in a clone that has only the vendored copy.
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { median, node, row, run } from './measure.js';
import { entryOf, HOOKCTL, makeProject, PUSH } from './projects.js';

const FILES = { small: 10, large: 1000 };
const GATE = { use: 'gate', with: { block: { command: '^git push' }, reason: 'Test first.' } };

function commit(project) {
  project.must('git', 'add', '.');
  project.must('git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Change');
}

/** In the order in which they run. `before` is not timed. */
function casesOf(top, size) {
  const files = Array.from({ length: FILES[size] - 1 }, (_, n) => [`lib/${n % 20}/${n}.py`, `N = ${n}\n`.repeat(200)]);
  const policy = makeProject(top, `policy-${size}`, {
    ...Object.fromEntries(files),
    'baseline.yaml': { version: 3, hooks: { gate: GATE } },
  });
  commit(policy);
  const project = makeProject(top, `vendored-${size}`, {
    '.hookctl/baseline.yaml': { version: 3, extends: `git+file://${policy.cwd}#HEAD` },
  });
  const command = (...args) => ({ project, ...node(HOOKCTL, ...args), prints: /^/ });
  project.must(process.execPath, HOOKCTL, 'vendor');
  const start = { project, ...entryOf(project, 'SessionStart', { source: 'startup' }), prints: /^$/ };
  const remove = (path) => () => rmSync(path, { recursive: true, force: true });
  const update = () => {
    appendFileSync(join(policy.cwd, 'lib/0/0.py'), '#\n');
    commit(policy);
  };
  return [
    { name: '`node -e 0`', project, ...node('-e', '0'), prints: /^$/ },
    {
      name: 'The first `vendor`',
      ...command('vendor'),
      says: 'Wrote',
      before: remove(join(project.cwd, '.hookctl/vendor')),
    },
    { name: '`vendor`, after one file has changed', ...command('vendor'), says: 'Wrote', before: update },
    { name: 'Doctor', ...command('doctor', '--json'), prints: /"findings"/ },
    { name: "A machine's first session start", ...start, before: remove(join(project.home, '.local')) },
    { name: 'A healthy session start', ...start, before: () => run({ name: 'A start', ...start }) },
    {
      name: 'One gate decision',
      project,
      ...entryOf(project, 'PreToolUse', PUSH),
      prints: /Test first/,
      isWarmed: true,
    },
  ];
}

function timeCase(item) {
  item.before?.();
  if (item.isWarmed) run(item);
  return run(item).ms;
}

export function timeVendor(top, rounds) {
  const columns = Object.keys(FILES).map((size) => {
    const cases = casesOf(top, size);
    const times = Array.from({ length: rounds }, () => cases.map(timeCase));
    return cases.map(({ name }, index) => [name, median(times.map((round) => round[index])).toFixed(0)]);
  });
  row('Work', ...Object.values(FILES).map((files) => `A layer of ${files.toLocaleString('en')} files, ms`));
  row('---', '--:', '--:');
  for (const [index, [name]] of columns[0].entries()) row(name, ...columns.map((column) => column[index][1]));
}
