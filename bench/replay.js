// Times `test --replay` on long histories.
import { statSync } from 'node:fs';
import { Transcript } from '../test/support/transcript.js';
import { median, peakMemory, row, run } from './measure.js';
import { HOOKCTL, makeProject } from './projects.js';

const ROUNDS = 3;
const BASELINE = {
  version: 3,
  hooks: {
    tested: {
      use: 'gate',
      with: { block: { command: '^git push' }, until: { command: '^npm test' }, resetBy: { tool: 'Edit' } },
    },
  },
};

/** Ten calls, of which the gate blocks one. No two commands of a history are the same. */
function tenCalls(cwd, round) {
  const shell = (command) => ({ tool_name: 'Bash', tool_input: { command: `${command} # ${round}` } });
  const file = { file_path: `${cwd}/src/part-${round}.js` };
  return [
    shell('git status --short | head -20'),
    { tool_name: 'Read', tool_input: file },
    shell('grep -rn TODO src | wc -l'),
    { tool_name: 'Edit', tool_input: { ...file, old_string: 'one', new_string: 'two' } },
    shell('git push origin topic'),
    shell('npm run lint'),
    shell('npm test'),
    shell('git add -A && git commit -m "Fix the build"'),
    shell('git push origin topic'),
    shell('ls -la dist'),
  ];
}

/** A project with one past session, and the command that replays it. */
function history(top, calls, resultBytes) {
  const project = makeProject(top, `replay-${calls}-${resultBytes}`, { '.hookctl/baseline.yaml': BASELINE });
  const transcript = new Transcript({ home: project.home, root: project.cwd });
  const output = 'a line of output\n'.repeat(resultBytes / 17);
  for (let round = 0; round < calls / 10; round++)
    for (const call of tenCalls(project.cwd, round)) transcript.call(call, { output });
  return {
    name: `Replay of ${calls} calls`,
    project,
    argv: [process.execPath, HOOKCTL, 'test', '--replay'],
    prints: new RegExp(`Replayed ${calls} tool calls of 1 session: "tested" would block ${calls / 10}\\.`),
    calls,
    megabytes: statSync(transcript.path).size / 1e6,
  };
}

export function timeReplay(top) {
  row('Calls', 'Transcript MB', 'Seconds', 'ms a call', 'Times the first', 'Peak MB');
  row('--:', '--:', '--:', '--:', '--:', '--:');
  let first;
  for (const [calls, resultBytes] of [
    [1000, 400],
    [10_000, 400],
    [10_000, 9000],
    [100_000, 400],
  ]) {
    const item = history(top, calls, resultBytes);
    const ms = median(Array.from({ length: calls > 10_000 ? 1 : ROUNDS }, () => run(item).ms));
    first ??= ms;
    const times = [(ms / 1000).toFixed(1), (ms / calls).toFixed(2), (ms / first).toFixed(1)];
    row(calls, item.megabytes.toFixed(0), ...times, peakMemory(item));
  }
}
