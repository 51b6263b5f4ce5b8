import { cpSync, existsSync, lstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { runChain } from '../dispatch/chain.js';
import { type HookCall, readHookCall, subjectOf } from '../dispatch/hook-call.js';
import { composeReply } from '../dispatch/reply.js';
import type { StepResult } from '../dispatch/step.js';
import { readContext } from '../doctor/context.js';
import { type Evidence, recordCounts } from '../evidence/counts.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { Step } from '../model/plan.js';
import { chained } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { type SessionRecord, sessionDirOf } from '../store/sessions.js';
import { eventKey, evidenceKey } from '../store/summary.js';
import { workingFolder } from '../support/errors.js';
import { makePrivateFolder } from '../support/files.js';
import type { JsonObject } from '../support/json.js';
import { chooseSubject, withSettings } from './payload.js';

export interface TestRequest {
  plan: Plan;
  client: ClientId;
  /** The hooks to try, by event. They share one copy of the session's state. */
  rounds: { event: EventName; steps: Step[] }[];
  subject?: string;
  /** Laid over the sample. */
  payload?: JsonObject;
  settings: readonly string[];
  /** Whose state the built-ins start from, and whether the hooks are also told its id. */
  session?: { record: SessionRecord; byName: boolean };
  /** Ends the hooks, which have process groups of their own that a terminal's signals do not reach. */
  signal: AbortSignal;
}

export interface TestRun {
  client: ClientId;
  event: EventName;
  subject: string | undefined;
  payload: JsonObject;
  results: StepResult[];
  /** Hooks whose matcher does not take this payload. */
  skipped: Step[];
  /** What the client would get from the chain. */
  reply: string;
}

const TEST_SESSION = 'hookctl-test';

async function callFor(
  request: TestRequest,
  { event, steps }: TestRequest['rounds'][number],
  scratch: string,
  evidence: Evidence,
): Promise<HookCall> {
  const { plan, client, session } = request;
  const { scope } = plan;
  const diagnostics = DIAGNOSTICS[client];
  const project = scope.kind === 'project' ? scope.root : workingFolder();
  const seen = (evidence.summary.events[eventKey(client, event)] ?? []).flatMap(({ subject }) => subject ?? []);
  const sample = diagnostics.sample({
    event,
    subject:
      request.subject ??
      subjectOf(event, withSettings(request.payload ?? {}, request.settings)) ??
      chooseSubject(event, steps, seen),
    session: session?.byName ? session.record.id : TEST_SESSION,
    project,
    transcript: (session?.byName && session.record.transcript) || join(scratch, 'transcript.jsonl'),
  });
  const payload = withSettings({ ...sample, ...request.payload }, request.settings);
  const call = await readHookCall(
    scope,
    client,
    CLIENTS[client].events[event] ?? event,
    Buffer.from(`${JSON.stringify(payload)}\n`),
  );
  const { sessionVariable, projectVariable } = call.runtime;
  const fromSettings = Object.entries((await readContext(scope, plan)).env).map(([name, value]) => [
    name,
    String(value),
  ]);
  const env = {
    ...call.env,
    ...Object.fromEntries(fromSettings),
    ...diagnostics.sampleVariables?.(event, scratch),
    ...(sessionVariable && { [sessionVariable]: call.session }),
    ...(projectVariable && { [projectVariable]: project }),
    CLAUDE_PROJECT_DIR: project,
    HOOKCTL_TEST: '1',
  };
  return { ...call, project, env, cwd: project, sessionDir: join(scratch, 'sessions', 'copy'), isTest: true };
}

/** A run cannot see a database grow, so the rows are counted around it. */
function withRows(result: StepResult, before: Evidence, after: Evidence): StepResult {
  const evidence = { ...result.evidence };
  for (const { kind, key } of result.step.expect) {
    const [old, now] = [before, after].map(({ counts }) => counts.get(evidenceKey(result.step.id, key)));
    if (kind === 'sqlite' && key in evidence)
      evidence[key] = Boolean(old && now && 'filled' in old && 'filled' in now && now.filled > old.filled);
  }
  return { ...result, evidence };
}

async function runRound(request: TestRequest, round: TestRequest['rounds'][number], scratch: string): Promise<TestRun> {
  const { plan, client } = request;
  const chains = plan.chains[client] ?? {};
  const before = await recordCounts(plan);
  const call = await callFor(request, round, scratch, before);
  request.signal.addEventListener('abort', () => call.processes.signal('SIGTERM'));
  const inOrder = await runChain(call, chains, { steps: chained(round.steps) });
  const apart = await runChain(call, chains, {
    steps: round.steps.filter(({ standalone, action }) => standalone && action.kind !== 'client'),
  });
  const after = await recordCounts(plan, { rebase: true });
  const results = [...inOrder, ...apart];
  return {
    client,
    event: round.event,
    subject: call.inputs[0] && subjectOf(round.event, call.inputs[0]),
    payload: call.payload,
    results: results.map((result) => withRows(result, before, after)),
    skipped: round.steps.filter((step) => !results.some((result) => result.step === step)),
    reply: composeReply(
      call,
      inOrder.map(({ verdict }) => verdict),
    ),
  };
}

/** Runs hooks for real, but on a copy of the session's state, and leaves no run in the ledger. */
export async function runTests(request: TestRequest): Promise<TestRun[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'hookctl-test-run-'));
  const discard = () => rmSync(scratch, { recursive: true, force: true });
  request.signal.addEventListener('abort', discard);
  try {
    const state = request.session && sessionDirOf(request.plan.scope, request.session.record.id);
    makePrivateFolder(join(scratch, 'sessions', 'copy'));
    // A link there is a lock, and its holder is not working on the copy.
    if (state && existsSync(state))
      cpSync(state, join(scratch, 'sessions', 'copy'), {
        recursive: true,
        filter: (path) => !lstatSync(path).isSymbolicLink(),
      });
    writeFileSync(join(scratch, 'transcript.jsonl'), DIAGNOSTICS[request.client].sampleTranscript?.() ?? '');
    const runs: TestRun[] = [];
    for (const round of request.rounds) runs.push(await runRound(request, round, scratch));
    return runs;
  } finally {
    discard();
  }
}
