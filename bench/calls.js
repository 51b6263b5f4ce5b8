// Times single calls beside their peers. Every case runs once in each round, so that all see the same changes in load.
import { clientEnv } from '../test/clients/claude-rig.mjs';
import { programOf } from '../test/clients/clients.js';
import { median, node, peakMemory, row, run } from './measure.js';
import {
  entryOf,
  HOOKCTL,
  managedProject,
  PUSH,
  payloadOf,
  peer,
  peerProject,
  plainProject,
  recordRuns,
} from './projects.js';
import { checkResidentUse, startResident } from './resident.js';

const WARM_UP = 2;

function dispatchCases(label, project, gated) {
  return [
    { name: `One gate decision${label}`, project: gated, ...entryOf(gated, 'PreToolUse', PUSH), prints: /Test first/ },
    { name: `Six no-op hooks in order${label}`, project, ...entryOf(project, 'Stop'), prints: /^$/ },
  ];
}

function hookctlCases(label, project, gated) {
  return [
    ...dispatchCases(label, project, gated),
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
  const input = payloadOf(plain, 'PreToolUse', PUSH);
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

function timeCases(cases, rounds) {
  const times = cases.map(() => []);
  for (let round = -WARM_UP; round < rounds; round++) {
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
      median(times[index]).toFixed(1),
      (median(times[index]) / median(times[0])).toFixed(2),
      peakMemory(item),
    );
  }
}

export async function timeCalls(top, rounds) {
  const [usual, gated, plain] = [
    managedProject(top, 'usual'),
    managedProject(top, 'gated', { gate: true }),
    plainProject(top, 'plain'),
  ];
  const large = managedProject(top, 'large', { extra: 483, gate: true });
  recordRuns(large, 1_000_000);
  const resident = await startResident(managedProject(top, 'resident', { gate: true, resident: true }));
  const cases = [
    { name: '`node -e 0`', project: plain, ...node('-e', '0'), prints: /^$/ },
    ...hookctlCases('', usual, gated),
    ...dispatchCases(', resident', resident, resident),
    ...hookctlCases(', 500 hooks and a million runs', large, large),
    ...peerCases(peerProject(top), plain),
  ];
  timeCases(cases, rounds);
  checkResidentUse(resident);
}
