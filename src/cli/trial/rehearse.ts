import { cpSync, existsSync, lstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { PROBES } from '../../clients/probes.js';
import { runChain } from '../../dispatch/chain.js';
import { type Occasion, readOccasion, subjectOf } from '../../dispatch/occasion.js';
import { signalRunningHooks } from '../../dispatch/process.js';
import { composeReply } from '../../dispatch/reply.js';
import type { StepResult } from '../../dispatch/step.js';
import { type Evidence, recordCounts } from '../../doctor/counts.js';
import { takeSurvey } from '../../doctor/survey.js';
import type { ClientId, Step } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { type SessionRecord, sessionFolder } from '../../store/sessions.js';
import { eventKey, evidenceKey } from '../../store/summary.js';
import { makePrivateFolder } from '../../support/files.js';
import type { JsonObject } from '../../support/json.js';
import { chooseSubject, withSettings } from './payload.js';

export interface Request {
  plan: Plan;
  client: ClientId;
  /** The hooks to try, by event. They share one copy of the session's state. */
  rounds: { event: string; steps: Step[] }[];
  subject?: string;
  /** Laid over the sample. */
  payload?: JsonObject;
  settings: readonly string[];
  /** Whose state the built-ins start from, and whether the hooks are also told its id. */
  session?: { record: SessionRecord; byName: boolean };
}

export interface Trial {
  client: ClientId;
  event: string;
  subject: string | undefined;
  payload: JsonObject;
  results: StepResult[];
  /** Hooks whose matcher does not take this payload. */
  skipped: Step[];
  /** What the client would get from the chain. */
  reply: string;
}

const TRIAL_SESSION = 'hookctl-test';

async function occasionFor(
  request: Request,
  { event, steps }: Request['rounds'][number],
  scratch: string,
  evidence: Evidence,
): Promise<Occasion> {
  const { plan, client, session } = request;
  const { scope } = plan;
  const probe = PROBES[client];
  const project = scope.kind === 'project' ? scope.root : process.cwd();
  const seen = (evidence.summary.events[eventKey(client, event)] ?? []).flatMap(({ subject }) => subject ?? []);
  const sample = probe.sample({
    event,
    subject:
      request.subject ??
      subjectOf(event, withSettings(request.payload ?? {}, request.settings)) ??
      chooseSubject(event, steps, seen),
    session: session?.byName ? session.record.id : TRIAL_SESSION,
    project,
    transcript: (session?.byName && session.record.transcript) || join(scratch, 'transcript.jsonl'),
  });
  const payload = withSettings({ ...sample, ...request.payload }, request.settings);
  const occasion = readOccasion(
    scope,
    client,
    CLIENTS[client].events[event] ?? event,
    Buffer.from(`${JSON.stringify(payload)}\n`),
  );
  const { sessionVariable } = occasion.protocol;
  const fromSettings = Object.entries((await takeSurvey(scope, plan)).env).map(([name, value]) => [
    name,
    String(value),
  ]);
  const env = {
    ...occasion.env,
    ...Object.fromEntries(fromSettings),
    ...probe.sampleVariables?.(event, scratch),
    ...(sessionVariable && { [sessionVariable]: occasion.session }),
    ...(probe?.projectVariable && { [probe.projectVariable]: project }),
    CLAUDE_PROJECT_DIR: project,
    HOOKCTL_TEST: '1',
  };
  return { ...occasion, project, env, cwd: project, folder: join(scratch, 'session'), rehearsal: true };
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

async function runRound(request: Request, round: Request['rounds'][number], scratch: string): Promise<Trial> {
  const { plan, client } = request;
  const chains = plan.chains[client] ?? {};
  const before = await recordCounts(plan.scope, plan.chains);
  const occasion = await occasionFor(request, round, scratch, before);
  const chained = await runChain(occasion, chains, { steps: round.steps.filter(({ standalone }) => !standalone) });
  const apart = await runChain(occasion, chains, {
    steps: round.steps.filter(({ standalone, action }) => standalone && action.kind !== 'client'),
  });
  const after = await recordCounts(plan.scope, plan.chains, { rebase: true });
  const results = [...chained, ...apart];
  return {
    client,
    event: round.event,
    subject: occasion.inputs[0] && subjectOf(round.event, occasion.inputs[0]),
    payload: occasion.payload,
    results: results.map((result) => withRows(result, before, after)),
    skipped: round.steps.filter((step) => !results.some((result) => result.step === step)),
    reply: composeReply(
      occasion,
      chained.map(({ verdict }) => verdict),
    ),
  };
}

/** Runs hooks for real, but on a copy of the session's state, and leaves no run in the ledger. */
export async function rehearse(request: Request): Promise<Trial[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'hookctl-trial-'));
  const discard = () => rmSync(scratch, { recursive: true, force: true });
  // Hooks have process groups of their own, which the terminal's signals do not reach.
  const interrupted = (signal: NodeJS.Signals) => {
    signalRunningHooks('SIGTERM');
    discard();
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, interrupted);
  try {
    const state = request.session && sessionFolder(request.plan.scope, request.session.record.id);
    makePrivateFolder(join(scratch, 'session'));
    // A link there is a lock, and its holder is not working on the copy.
    if (state && existsSync(state))
      cpSync(state, join(scratch, 'session'), { recursive: true, filter: (path) => !lstatSync(path).isSymbolicLink() });
    writeFileSync(join(scratch, 'transcript.jsonl'), PROBES[request.client].sampleTranscript?.() ?? '');
    const trials: Trial[] = [];
    for (const round of request.rounds) trials.push(await runRound(request, round, scratch));
    return trials;
  } finally {
    discard();
  }
}
