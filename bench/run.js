// Times hookctl beside its peers. Every case runs once in each round, so that all share the machine's moods.
// Usage: npm run bench [-- ROUNDS]
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { clientEnv, runClaude } from '../test/clients/claude-rig.mjs';
import { programOf } from '../test/clients/clients.js';
import {
  crowdedProject,
  entryOf,
  HOOKCTL,
  managedProject,
  peer,
  peerProject,
  plainProject,
  recordRuns,
} from './projects.js';
import { timeReplay } from './replay.js';

const ROUNDS = Number(process.argv[2] ?? 30);
const WARM_UP = 2;
const GROWTH_ROUNDS = 5;
const GNU_TIME = '/usr/bin/time';
const node = (...args) => ({ argv: [process.execPath, ...args] });
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

const PUSH = {
  tool_name: 'Bash',
  tool_input: { command: 'git add -A && git commit -m "Fix the build" && git push --force origin main' },
};

/** `prints` is checked in every round: a case that did not do its work must not be timed. */
function hookctlCases(label, project, gated) {
  return [
    { name: `One gate decision${label}`, project: gated, ...entryOf(gated, 'PreToolUse', PUSH), prints: /Test first/ },
    { name: `Six no-op hooks in order${label}`, project, ...entryOf(project, 'Stop'), prints: /^$/ },
    {
      name: `A healthy session start${label}`,
      project,
      ...entryOf(project, 'SessionStart', { source: 'startup' }),
      prints: /^$/,
    },
    { name: `Doctor${label}`, project, ...node(HOOKCTL, 'doctor', '--json'), prints: /"findings"/ },
  ];
}

function peerCases(peers, plain) {
  const lefthook = ['run', 'stop', '--no-auto-install'];
  const binary = peer(`lefthook-${process.platform}-${process.arch}/bin/lefthook`);
  const { input } = entryOf(plain, 'PreToolUse', PUSH);
  const rulesync = ['generate', '-t', 'claudecode,codexcli', '-f', 'hooks,permissions'];
  // Nothing listens on this port, and `claude doctor` sends no model request.
  const offline = { ...plain, env: clientEnv(plain.home, 'http://127.0.0.1:9') };
  return [
    {
      name: 'cc-safety-net, one decision',
      project: plain,
      ...node(peer('.bin/cc-safety-net'), 'hook', '--claude-code'),
      input,
      prints: /deny/,
    },
    {
      name: 'lefthook through npm, six hooks',
      project: peers,
      ...node(peer('.bin/lefthook'), ...lefthook),
      prints: /stop-5/,
    },
    { name: "lefthook's binary, six hooks", project: peers, argv: [binary, ...lefthook], prints: /stop-5/ },
    {
      name: 'rulesync, nothing to change',
      project: peers,
      ...node(peer('.bin/rulesync'), ...rulesync),
      prints: /up to date|written/i,
    },
    { name: '`claude doctor`', project: offline, argv: [programOf('claude'), 'doctor'], prints: /./ },
  ];
}

function run({ name, project: { cwd, env }, argv, input = '', prints, says = '' }, prefix = []) {
  const [program, ...args] = [...prefix, ...argv];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const ms = performance.now() - started;
  if (status !== 0 || !prints.test(stdout) || !stderr.includes(says))
    throw new Error(`${name}: exit ${status}\n${stdout}${stderr}`);
  return { ms, stderr };
}

function peakMemory(item) {
  if (!existsSync(GNU_TIME)) return 'needs GNU time';
  return Math.round(Number(run(item, [GNU_TIME, '-f', '%M']).stderr.trim().split('\n').at(-1)) / 1024);
}

function timeCases(cases) {
  const times = cases.map(() => []);
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const [index, item] of cases.entries()) {
      const { ms } = run(item);
      if (round >= 0) times[index].push(ms);
    }
  }
  row('Work', 'Median ms', 'Times `node -e 0`', 'Peak MB');
  row('---', '--:', '--:', '--:');
  for (const [index, item] of cases.entries()) {
    row(
      item.name,
      median(times[index]).toFixed(0),
      (median(times[index]) / median(times[0])).toFixed(2),
      peakMemory(item),
    );
  }
}

/** A whole `claude -p` run with one Write call, against the stand-in model: ten hooks run either way. */
async function timeTurns(plain, managed) {
  const times = [[], []];
  for (let round = -1; round < ROUNDS; round++) {
    for (const [index, { home, cwd }] of [plain, managed].entries()) {
      const script = [{ tool: 'Write', input: { file_path: join(cwd, `note${round}.txt`), content: 'hi' } }];
      const started = performance.now();
      await runClaude({ bin: programOf('claude'), home, cwd, prompt: 'Go.', script, args: ['--allowedTools=Write'] });
      if (!existsSync(script[0].input.file_path)) throw new Error('The turn did not write its file.');
      if (round >= 0) times[index].push(performance.now() - started);
    }
  }
  const [without, withHookctl] = times.map((values) => Math.round(median(values)));
  console.log(
    `\nA Claude Code session of one turn: ${without} ms with plain hooks, ${withHookctl} ms with hookctl (+${withHookctl - without} ms).`,
  );
}

/** `init` and `promote` on large settings, and on a tenth of them. Each round needs a project of its own. */
function timeGrowth(top) {
  console.log();
  row('Command', '800 rules and 100 hooks, ms', '8,000 rules and 1,000 hooks, ms', 'Ratio', 'Peak MB');
  row('---', '--:', '--:', '--:', '--:');
  for (const args of [['init'], ['promote', '--all']]) {
    const [name] = args;
    const caseOf = (hooks, round) => ({
      name,
      project: crowdedProject(top, `${name}-${hooks}-${round}`, hooks, { isManaged: name === 'promote' }),
      ...node(HOOKCTL, ...args),
      says: name === 'init' ? `imported ${hooks} hooks` : `Promoted ${9 * hooks} changes`,
      prints: /^/,
    });
    const [small, large] = [100, 1000].map((hooks) =>
      median(Array.from({ length: GROWTH_ROUNDS }, (_, round) => run(caseOf(hooks, round)).ms)),
    );
    const peak = peakMemory(caseOf(1000, 'memory'));
    row(args.join(' '), small.toFixed(0), large.toFixed(0), (large / small).toFixed(1), peak);
  }
}

const top = realpathSync(mkdtempSync(join(tmpdir(), 'hookctl-bench-')));
try {
  const [usual, gated, plain] = [
    managedProject(top, 'usual'),
    managedProject(top, 'gated', { gate: true }),
    plainProject(top),
  ];
  const large = managedProject(top, 'large', { extra: 483, gate: true });
  recordRuns(large, 1_000_000);
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}, ${ROUNDS} rounds\n`);
  timeCases([
    { name: '`node -e 0`', project: plain, ...node('-e', '0'), prints: /^$/ },
    ...hookctlCases('', usual, gated),
    ...hookctlCases(', 500 hooks and a million runs', large, large),
    ...peerCases(peerProject(top), plain),
  ]);
  timeGrowth(top);
  timeReplay(top, { run, peakMemory, median, row });
  await timeTurns(plain, usual);
} finally {
  rmSync(top, { recursive: true, force: true });
}
