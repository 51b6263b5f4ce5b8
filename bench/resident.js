// Starts a resident dispatcher as a client's first call would, and watches it over many calls.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../test/support/tmux.js';
import { median, row, run } from './measure.js';
import { entryOf, HOOKCTL, managedProject, PUSH } from './projects.js';

const BATCH = 2500;
const BATCHES = 8;

const pidFile = ({ home }) => join(home, `.local/state/hookctl/resident/${process.pid}-project-project/pid`);
const residentOf = (project) => readFileSync(pidFile(project), 'utf8').trim();
const megabytesOf = (pid) =>
  Math.round(Number(spawnSync('ps', ['-o', 'rss=', '-p', pid], { encoding: 'utf8' }).stdout) / 1024);

/** This process plays the client, so the resident exits when this process does. */
export async function startResident(managed) {
  const project = { ...managed, env: { ...managed.env, CLAUDE_PID: String(process.pid) } };
  run({ name: 'The first call', project, ...entryOf(project, 'SessionStart', { source: 'startup' }), prints: /^$/ });
  await until(() => existsSync(pidFile(project)));
  return project;
}

/** Prints what doctor says of the latest calls, so that cold ones are not taken for the resident's. */
export function checkResidentUse({ cwd, env }) {
  const { stdout } = spawnSync(process.execPath, [HOOKCTL, 'doctor', '--json'], { cwd, env, encoding: 'utf8' });
  const { message } = JSON.parse(stdout).findings.find(({ id }) => id === 'resident-use');
  if (!message.includes('is in use')) throw new Error(message);
  console.log(`\n${message}`);
}

/** Four gate decisions, each on another command, to one call that runs a script. */
function callOf(project, index) {
  const command = `${PUSH.tool_input.command} # ${index}`;
  return index % 5 === 0
    ? { ...entryOf(project, 'PostToolUse', { tool_name: 'Write', tool_input: { file_path: 'a' } }), prints: /^$/ }
    : { ...entryOf(project, 'PreToolUse', { ...PUSH, tool_input: { command } }), prints: /Test first/ };
}

export async function timeResident(top) {
  const project = await startResident(managedProject(top, 'long-lived', { gate: true, resident: true }));
  const pid = residentOf(project);
  row('Calls', 'Resident MB', 'Median ms', 'Slowest ms');
  row('--:', '--:', '--:', '--:');
  for (let done = 0; done < BATCH * BATCHES; done += BATCH) {
    const times = Array.from(
      { length: BATCH },
      (_, index) => run({ name: 'A call', project, ...callOf(project, done + index) }).ms,
    );
    if (residentOf(project) !== pid) throw new Error('Another resident has taken over.');
    row(done + BATCH, megabytesOf(pid), median(times).toFixed(1), Math.max(...times).toFixed(0));
  }
  checkResidentUse(project);
}
