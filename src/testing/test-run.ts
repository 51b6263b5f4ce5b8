import { cpSync, existsSync, lstatSync } from 'node:fs';
import { chooseSubject } from '../clients/canonical/subject.js';
import { belongs } from '../clients/common/history.js';
import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { type HookCall, readHookCall, subjectOf } from '../dispatch/hook-call.js';
import { composeReply } from '../dispatch/reply.js';
import type { StepResult } from '../dispatch/step.js';
import { type Evidence, recordCounts } from '../evidence/counts.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { Scope, Step } from '../model/plan.js';
import { textField, type Verdict } from '../model/verdict.js';
import { type SessionRecord, sessionDirOf } from '../store/sessions.js';
import { eventKey, evidenceKey } from '../store/summary.js';
import { makePrivateFolder } from '../support/files.js';
import type { JsonObject } from '../support/json.js';
import { join } from '../support/path.js';
import type { HookSet } from './hook-set.js';
import type { LastCall } from './last-call.js';
import { withSettings } from './payload.js';
import { runEvent } from './run-event.js';
import { type Stage, withStage } from './stage.js';

export interface TestRequest {
  hooks: HookSet;
  /** The scope in which the command was run. */
  site: Scope;
  client: ClientId;
  /** The hooks to try, by event. They share one copy of the session's state. The sample is made to suit `peers`. */
  rounds: { event: EventName; steps: Step[]; peers: Step[]; last?: LastCall }[];
  subject?: string;
  /** Fields that override the sample's. */
  payload?: JsonObject;
  settings: readonly string[];
  /** Whose state the built-ins start from, and whether the hooks are also told its id. */
  session?: { record: Pick<SessionRecord, 'id' | 'client' | 'transcript'>; byName: boolean };
  signal: AbortSignal;
}

export interface TestRun {
  hooks: HookSet;
  client: ClientId;
  event: EventName;
  subject: string | undefined;
  payload: JsonObject;
  /** The real call that the payload was made of. */
  last?: LastCall;
  results: StepResult[];
  /** Hooks whose matcher does not take this payload. */
  skipped: Step[];
  /** What the client would get from the chain and the direct hooks, together. */
  reply: string;
}

const TEST_SESSION = 'hookctl-test';

const stateCopy = ({ scratch }: Stage) => join(scratch, 'sessions', 'copy');

async function callFor(
  request: TestRequest,
  { event, peers, last }: TestRequest['rounds'][number],
  stage: Stage,
  evidence: Evidence,
): Promise<HookCall> {
  const { hooks, site, client, session } = request;
  const { scope } = hooks;
  const diagnostics = DIAGNOSTICS[client];
  const seen = (evidence.summary.events[eventKey(client, event)] ?? []).flatMap(({ subject }) => subject ?? []);
  // A hook of the user's may have been called last in another project.
  const isElsewhere = last && (site.kind === 'user' || !belongs(site, last.session.cwd));
  const project = isElsewhere ? last.session.cwd : stage.project;
  const sample = diagnostics.sample({
    event,
    subject:
      (last && subjectOf(event, last.fields)) ??
      request.subject ??
      subjectOf(event, withSettings(request.payload ?? {}, request.settings)) ??
      chooseSubject(event, peers, seen),
    session: session?.byName ? session.record.id : TEST_SESSION,
    project: textField(last?.fields ?? {}, 'cwd') ?? project,
    transcript:
      last?.session.files[0] ?? ((session?.byName && session.record.transcript) || stage.sampleTranscript(client)),
    fields: last?.fields,
  });
  const payload = withSettings({ ...sample, ...request.payload }, request.settings);
  const call = await readHookCall(
    scope,
    client,
    CLIENTS[client].events[event] ?? event,
    Buffer.from(`${JSON.stringify(payload)}\n`),
    { isPlayed: true },
  );
  const placed = stage.place(call, stateCopy(stage), project);
  const folder = last && diagnostics.protocol.leavesProject({ event }) && textField(payload, 'cwd');
  return folder && existsSync(folder) ? { ...placed, cwd: folder } : placed;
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

/** Drops hookctl's messages about a direct hook's failure, because a real session has none. */
function asClientReceives({ step, verdict, error, malformed }: StepResult): Verdict {
  return step.direct && (error || malformed) ? { ...verdict, messages: verdict.messages?.slice(0, -1) } : verdict;
}

async function runRound(request: TestRequest, round: TestRequest['rounds'][number], stage: Stage): Promise<TestRun> {
  const { hooks, client } = request;
  const chains = hooks.chains[client] ?? {};
  const before = await recordCounts(hooks);
  const call = await callFor(request, round, stage, before);
  const results = await runEvent(call, chains, round.steps);
  const after = await recordCounts(hooks, { rebase: true });
  return {
    hooks,
    client,
    event: round.event,
    subject: call.inputs[0] && subjectOf(round.event, call.inputs[0]),
    payload: call.payload,
    last: round.last,
    results: results.map((result) => withRows(result, before, after)),
    skipped: round.steps.filter((step) => !results.some((result) => result.step === step)),
    reply: composeReply(call, results.filter(({ step }) => !step.standalone).map(asClientReceives)),
  };
}

/** Runs hooks for real, but on a copy of the session's state, and leaves no run in the ledger. */
export function runTests(request: TestRequest): Promise<TestRun[]> {
  const { hooks, site, session, rounds, signal } = request;
  const work = async (stage: Stage) => {
    const state = session && sessionDirOf(hooks.scope, session.record.id);
    makePrivateFolder(stateCopy(stage));
    // Links are locks, which must not be copied.
    if (state && existsSync(state))
      cpSync(state, stateCopy(stage), { recursive: true, filter: (path) => !lstatSync(path).isSymbolicLink() });
    const runs: TestRun[] = [];
    for (const round of rounds) runs.push(await runRound(request, round, stage));
    return runs;
  };
  return withStage(hooks, signal, work, site);
}
