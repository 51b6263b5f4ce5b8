// Limits subagents: how many run at once, how many start in one turn, and none from inside another.
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { input, log, readLog, reply, turn } from './lib.mjs';

const { values } = parseArgs({ options: { 'at-once': { type: 'string' }, 'per-turn': { type: 'string' } } });
const [atOnce, perTurn] = [Number(values['at-once']), Number(values['per-turn'])];
if (!(atOnce >= 0 && perTurn >= 0)) {
  console.error('Give --at-once and --per-turn a number each.');
  process.exit(1);
}

// A request may be refused elsewhere, and a subagent may be killed. Neither holds its place for ever.
const START_MS = 60_000;
const RUN_MS = 30 * 60_000;

// Calls of one message arrive together. Each adds itself to the log and then replays it, so all agree on who was first.
const id = randomUUID();
log('subagents', { event: 'request', id, turn, nested: Boolean(input.agent_id) });

const admitted = [];
let starting = [];
let running = [];

function refusal(request) {
  const isRecent = (limit) => (record) => Date.parse(request.time) - Date.parse(record.time) < limit;
  starting = starting.filter(isRecent(START_MS));
  running = running.filter(isRecent(RUN_MS));
  if (request.nested) return 'A subagent may not start another. Do this work yourself.';
  if (request.turn && admitted.filter((other) => other.turn === request.turn).length >= perTurn)
    return `The limit of ${perTurn} subagents a turn is reached. Do the rest yourself.`;
  if (starting.length + running.length >= atOnce)
    return `The limit of ${atOnce} subagents at once is reached. Wait for one to finish.`;
}

for (const record of readLog('subagents')) {
  if (record.event === 'start') {
    starting.shift();
    running.push(record);
  } else if (record.event === 'stop') {
    running = running.filter(({ agent }) => agent !== record.agent);
  } else if (record.id === id) {
    const reason = refusal(record);
    if (reason) reply({ permissionDecision: 'deny', permissionDecisionReason: reason });
    break;
  } else if (!refusal(record)) {
    admitted.push(record);
    starting.push(record);
  }
}
