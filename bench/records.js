// Times doctor and a session start on a gigabyte of transcripts.
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fails, HookTranscript, prints } from '../test/support/hook-transcript.js';
import { median, node, peakMemory, row, run } from './measure.js';
import { adoptedProject, entryOf, FIVE, HOOKCTL } from './projects.js';

const GIGABYTE = 1e9;
const commandOf = (id) => `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${id}.sh`;

/** Written in one piece. */
class WholeTranscript extends HookTranscript {
  text = [];
  raw = (line) => this.text.push(line) && this;
  save() {
    writeFileSync(this.path, this.text.join(''));
    return statSync(this.path).size;
  }
}

let sessions = 0;

/** In turns of ten calls. One hook prints on each call, and in a `faulty` session the other fails. */
function addSession(project, { calls, resultBytes, faulty }) {
  const id = `session-${sessions++}`;
  const transcript = new WholeTranscript({ home: project.home, root: project.cwd }, id);
  const output = 'a "line" of output\n'.repeat(resultBytes / 21);
  for (let call = 0; call < calls; call++) {
    if (call % 10 === 0) transcript.prompt('Go on.');
    transcript.use(['Bash', 'Read', 'Edit'][call % 3], {
      input: { command: `npm test -- ${call}` },
      output,
      before: faulty ? [fails(commandOf('pretooluse-0'), `cannot open file-${call}.txt`)] : [],
      after: [prints(commandOf('posttooluse-0'), `file-${call}.js 12ms`)],
    });
    if (call % 10 === 9) transcript.stop({ [commandOf('stop-0')]: 8 });
  }
  return { id, path: transcript.path, bytes: transcript.save() };
}

function withHistory(top, name, shape) {
  const project = adoptedProject(top, name, FIVE);
  let [bytes, count] = [0, 0];
  for (; shape && bytes < GIGABYTE; count++) bytes += addSession(project, shape).bytes;
  return { ...project, count };
}

const forget = ({ home }) => rmSync(join(home, '.local/state/hookctl/cache'), { recursive: true, force: true });

function doctorOf(project, faulty) {
  const item = { name: 'Doctor', project, ...node(HOOKCTL, 'doctor') };
  return faulty
    ? { ...item, status: 1, prints: /failed on PreToolUse in its last \d{5,} runs/ }
    : { ...item, prints: /No problems/ };
}

function timeDoctor(project, faulty) {
  const doctor = doctorOf(project, faulty);
  const first = median([0, 1, 2].map(() => forget(project) ?? run({ ...doctor, says: '%' }).ms));
  forget(project);
  const peak = peakMemory(doctor);
  return [(first / 1000).toFixed(1), peak, median([0, 1, 2].map(() => run(doctor).ms)).toFixed(0)];
}

/** `session` is the one that begins. */
function start(project, session = { id: 'bench', path: '/dev/null' }) {
  const fields = { source: 'startup', session_id: session.id, transcript_path: session.path };
  return run({ name: 'Start', project, ...entryOf(project, 'SessionStart', fields), prints: /^$/ }).ms;
}

function timeStarts(projects, rounds) {
  const times = projects.map(() => ({ idle: [], after: [] }));
  for (let round = -3; round < rounds; round++) {
    for (const [index, project] of projects.entries()) {
      addSession(project, { calls: 100, resultBytes: 5000 });
      const [after, idle] = [start(project), start(project)];
      if (round >= 0) times[index].after.push(after) && times[index].idle.push(idle);
    }
  }
  return times.map(({ idle, after }) => [median(idle), median(after)]);
}

export function timeRecords(top, rounds) {
  const shapes = {
    'Long results': { calls: 500, resultBytes: 9000 },
    'Short sessions': { calls: 100, resultBytes: 4000 },
    'Short results, and a failure on each call': { calls: 2000, resultBytes: 500, faulty: true },
  };
  const none = withHistory(top, 'records-none');
  row(
    'A gigabyte of',
    'Sessions',
    'First doctor, s',
    'Peak MB',
    'Next doctor, ms',
    'Start on the backlog, ms',
    'Start, times one with none',
    'After a session',
  );
  row('---', ...Array(7).fill('--:'));
  for (const [name, shape] of Object.entries(shapes)) {
    const project = withHistory(top, `records-${shape.calls}`, shape);
    const backlog = run({ name, project, ...entryOf(project, 'SessionStart', { source: 'startup' }), prints: /^/ }).ms;
    const doctor = timeDoctor(project, shape.faulty);
    const [without, starts] = shape.faulty ? [] : timeStarts([none, project], rounds);
    const ratios = [0, 1].map((at) =>
      starts ? `${(starts[at] / without[at]).toFixed(2)} (${starts[at].toFixed(0)} ms)` : '',
    );
    row(name, project.count, ...doctor, backlog.toFixed(0), ...ratios);
    rmSync(project.home, { recursive: true });
  }
}
