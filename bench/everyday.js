// Times every command, without a terminal. Each round takes a project from `init` to `eject`.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transcript } from '../test/support/transcript.js';
import { median, node, row, run, runUntil } from './measure.js';
import { entryOf, HOOKCTL, scriptedProject } from './projects.js';

const SIZES = {
  small: { hooks: 6, rules: 20, calls: 20 },
  large: { hooks: 120, rules: 1000, calls: 500 },
};
/** The large project is slow to set up, so it gets one round in this many. */
const LARGE_EVERY = 3;

const PUBLISH = { tool_name: 'Bash', tool_input: { command: 'npm publish' }, tool_use_id: 'toolu_publish' };

/** A session in which the template's gate blocks a call. */
function startSession(project) {
  run({ name: 'A start', project, ...entryOf(project, 'SessionStart', { source: 'startup' }), prints: /^/ });
  run({ name: 'A blocked call', project, ...entryOf(project, 'PreToolUse', PUBLISH), prints: /"deny"/ });
}

function editSettings({ cwd }) {
  const file = join(cwd, '.claude/settings.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), model: 'sonnet' }, null, 2));
}

/** In the order in which they run. `before` is not timed. */
const COMMANDS = [
  { line: '--version', prints: /^\d+\.\d+/ },
  { line: '--help', prints: /Set up:/ },
  { line: 'completion bash', prints: /complete/ },
  { line: 'init --dry-run', says: 'Nothing was written' },
  { line: 'init --template release', says: 'Created .hookctl/baseline.yaml' },
  { line: 'doctor', before: startSession, prints: /^Checked|No problems|error|warning/m },
  { line: 'list', prints: /tested-before-publish/ },
  { line: 'list --all', prints: /tested-before-publish/ },
  { line: 'log', prints: /blocked/ },
  { line: 'why', prints: /Publish only what has passed/ },
  { line: 'handoff', prints: /npm publish/ },
  { line: 'workflow status', prints: /release/ },
  { line: 'mute recall', says: 'recall' },
  { line: 'test tested-before-publish', prints: /tested-before-publish/ },
  { line: 'test --cases', prints: /passed/ },
  { line: 'test --replay', prints: /"tested-before-publish" would block 1\b/ },
  { line: 'apply --check', says: 'agree with the baseline' },
  { line: 'apply', says: 'agree with the baseline' },
  { line: 'watch', says: 'Watching', runner: runUntil },
  { line: 'run -- echo started', prints: /^started$/m },
  { line: 'diff', before: editSettings, prints: /sonnet/ },
  { line: 'promote model', says: 'Promoted 1 change' },
  { line: 'add audit --on Stop', says: 'audit' },
  { line: 'remove audit', says: 'Removed' },
  { line: 'undo', says: 'undo' },
  { line: 'eject', says: 'is kept and does nothing' },
];

/** The project is new in each round. Its home keeps the code cache, as a user's does. */
function freshProject(top, size) {
  const name = `everyday-${size}`;
  for (const part of ['project', 'home/.claude', 'home/.local/state/hookctl/projects'])
    rmSync(join(top, name, part), { recursive: true, force: true });
  const project = scriptedProject(top, name, SIZES[size]);
  const transcript = new Transcript({ home: project.home, root: project.cwd }, 'bench').prompt('Release it.');
  for (let call = 1; call < SIZES[size].calls; call++)
    transcript.call({ tool_name: 'Bash', tool_input: { command: `grep -n TODO src/part-${call}.js | head` } });
  transcript.call(PUBLISH, { id: PUBLISH.tool_use_id, error: 'Blocked' });
  return project;
}

/** The time of each command in one round, and that of `node -e 0` just before it. */
async function timeRound(top, size) {
  const project = freshProject(top, size);
  const times = [];
  for (const { line, before, prints = /^/, says, runner = run } of COMMANDS) {
    before?.(project);
    const start = run({ name: 'node', project, ...node('-e', '0'), prints: /^$/ }).ms;
    const { ms } = await runner({ name: line, project, ...node(HOOKCTL, ...line.split(' ')), prints, says });
    times.push({ start, ms });
  }
  return times;
}

/** For each command, its median in milliseconds and as a multiple of Node's start. */
async function timeSize(top, size, rounds) {
  // The first round fills the code cache.
  await timeRound(top, size);
  const measured = [];
  while (measured.length < rounds) measured.push(await timeRound(top, size));
  const start = median(measured.flat().map((each) => each.start));
  const medians = COMMANDS.map((_, index) => median(measured.map((round) => round[index].ms)));
  return medians.map((ms) => [ms.toFixed(0), (ms / start).toFixed(1)]);
}

export async function timeEveryday(top, rounds) {
  const small = await timeSize(top, 'small', rounds);
  const large = await timeSize(top, 'large', Math.ceil(rounds / LARGE_EVERY));
  row('Command', 'Small project, ms', 'Times `node -e 0`', 'Large project, ms', 'Times `node -e 0`');
  row('---', '--:', '--:', '--:', '--:');
  for (const [index, { line }] of COMMANDS.entries()) row(`\`${line}\``, ...small[index], ...large[index]);
}
