// How each kind of entry is answered.

import { currentChains } from '../clients/profiles.js';
import { rulesOf } from '../model/events.js';
import type { Step } from '../model/plan.js';
import { chained, relaysFor } from '../model/plan.js';
import { EXIT_BLOCK } from '../model/run-marks.js';
import { joined, mergeVerdicts } from '../model/verdict.js';
import { takeHandoff } from '../store/handoffs.js';
import { markIntact } from '../store/intact-settings.js';
import type { AppliedPlan } from '../store/plan.js';
import { readPlan } from '../store/plan.js';
import { isFirstTime, readSession, takeNotices } from '../store/sessions.js';
import { toList } from '../support/json.js';
import { someOf } from '../support/text.js';
import { chainsOfCall } from './call-chains.js';
import type { StartCaller } from './claim.js';
import { claimStart } from './claim.js';
import { takeLateReplies } from './command.js';
import { emulateMissingFeatures } from './emulation.js';
import { answerAsMissing } from './fallback.js';
import type { HookCall } from './hook-call.js';
import { recordModule, stepsForModule } from './hooks-module.js';
import { readOrRecoverPlan, readOwnPlan } from './own-plan.js';
import { recordPluginEvidence } from './plugin-evidence.js';
import { isHeard, isSessionStart, needsSessionWork, prepareEvent } from './prepare.js';
import { runRecorded } from './recorded-chain.js';
import type { Recorder } from './recorder.js';
import { Relay } from './relay.js';
import { composeReply, relayContext } from './reply.js';
import type { Abort, Answer } from './request.js';
import { subfolderNotices } from './subfolder.js';

const TERMINATED: Answer = { code: 143 };

/** With no plan, the `run` script knows what it would do if hookctl were missing. */
function answerWithoutPlan(call: HookCall, messages: string[], flags: string[] = []): Answer {
  if (isSessionStart(call)) return { stdout: composeReply(call, [{ messages }]) };
  const answer = answerAsMissing([call.scope.folder, call.client, call.entryEvent, ...flags], call.env, call.raw);
  if (messages.length === 0 || !answer.stdout.includes('"deny"')) return answer;
  // The script can only guess at the cause.
  const reason = `Blocked: a fail-closed hook guards this tool, and its baseline is broken. Ask the user to mend that. ${messages.join(' ')}`;
  return { stdout: composeReply(call, [{ decision: 'deny', reasons: [reason] }]) };
}

/** How many other entries wait to carry a part of this call's context. */
function relayCount({ runtime, event, client, launchFolder }: HookCall, plan: AppliedPlan | undefined): number {
  if (!plan || !runtime.repairedFile || launchFolder) return 0;
  const relays = relaysFor(event, currentChains(plan.chains, client));
  // Version 1 has only the second of the two entries that hear of a start.
  return plan.version === 1 ? Math.min(relays, Number(event === 'SessionStart')) : relays;
}

/** Answers an entry that only carries context for the one that runs the chain. */
export async function answerRelay(call: HookCall): Promise<Answer> {
  const context = relayCount(call, readPlan(call.scope)) > 0 ? await new Relay(call).receive() : undefined;
  return context ? { stdout: composeReply(call, [{ contexts: [context] }]) } : {};
}

/** Whether this call repeats one that has been answered already. */
function isRepeat(call: HookCall, caller: StartCaller): boolean {
  const { event, runtime, scope, session } = call;
  if (event === 'SessionEnd') return Boolean(runtime.repeatsEnd && readSession(scope, session)?.endedAt);
  if (event !== 'SessionStart' || !runtime.repairedFile) return false;
  return isSessionStart(call) ? !claimStart(call, caller) : caller === 'plugin';
}

/** A client that does not name its process to hooks may be running them in a daemon, with another's environment. */
function handoffFor({ scope, sessionDir, client, guest, runtime }: HookCall): string | undefined {
  return takeHandoff(scope, sessionDir, runtime.pidVariable ? undefined : (guest ?? client));
}

/** Another program's payloads are not known well enough for a gate to judge them. */
function skippedBuiltins(call: HookCall, steps: readonly Step[]): string[] {
  const ids =
    call.sender === 'foreign' ? steps.filter((step) => step.action.kind === 'builtin' && step.failClosed) : [];
  if (ids.length === 0 || !isFirstTime(call.sessionDir, 'skipped')) return [];
  const names = someOf(
    ids.map(({ id }) => `"${id}"`),
    5,
  );
  return [`hookctl: this call does not look like Claude Code's, so gates and workflows are skipped: ${names}.`];
}

async function runEvent(call: HookCall, recorder: Recorder, signal: Abort, plan: AppliedPlan, messages: string[]) {
  const chains = chainsOfCall(call, plan.chains);
  const steps = chained(chains[call.event]);
  const lastIds = await call.journal.once('event', () => {
    recorder.event();
    recorder.attempt(() => recordPluginEvidence(call, plan.plugins, recorder));
    return recorder.attempt(() => stepsForModule(call, chains))?.map(({ id }) => id) ?? [];
  });
  const last = steps.filter(({ id }) => lastIds.includes(id));
  const results = await runRecorded(call, { chains, steps, last }, recorder, signal);
  if (!results) return undefined;

  const notices = (isHeard(call) && recorder.attempt(() => takeNotices(call.sessionDir))) || [];
  if (call.sender === 'unreadable') notices.push(`hookctl: the ${call.entryEvent} payload is not a JSON object.`);
  if (isSessionStart(call)) notices.push(...(recorder.attempt(() => subfolderNotices(call)) ?? []));
  notices.push(...(recorder.attempt(() => skippedBuiltins(call, steps)) ?? []));
  const verdict = mergeVerdicts([
    { messages: [...messages, ...notices] },
    ...(recorder.attempt(() => takeLateReplies(call)) ?? []),
    ...results.map((result) => result.verdict),
    { contexts: isSessionStart(call) ? toList(recorder.attempt(() => handoffFor(call))) : [] },
  ]);
  return recorder.attempt(() => emulateMissingFeatures(verdict, call)) ?? verdict;
}

/** Answers the entry that stands for an event's whole chain. */
export async function answerEvent(
  call: HookCall,
  recorder: Recorder,
  signal: Abort,
  caller: StartCaller,
): Promise<Answer> {
  const applied = await readOwnPlan(call.scope);
  // That work keeps state in its modules, and would hold up the resident's other calls.
  if (call.takenAt !== undefined && needsSessionWork(call, applied)) return { declined: 'repair' };
  const repairedFile = caller === 'plugin' && call.runtime.repairedFile?.(call.scope);
  if (repairedFile) recorder.attempt(() => markIntact(call.scope, repairedFile));
  if (isRepeat(call, caller)) return isSessionStart(call) ? answerRelay(call) : {};
  if (isSessionStart(call)) recorder.attempt(() => recordModule(call, applied));
  const relays = relayCount(call, applied);
  const relay = relays > 0 ? new Relay(call) : undefined;
  recorder.attempt(() => relay?.open());
  try {
    const { plan, messages } = await prepareEvent(call, applied, recorder);
    if (!plan) return answerWithoutPlan(call, messages);
    const verdict = await runEvent(call, recorder, signal, plan, messages);
    if (!verdict) return TERMINATED;
    const left = relay ? await relayContext(verdict, call, relay, relays).catch(() => verdict) : verdict;
    return { stdout: composeReply(call, [left, { messages: recorder.finish() }]) };
  } finally {
    recorder.attempt(() => relay?.close());
  }
}

/** Answers the entry of one standalone hook. Its output and exit code are the client's to read. */
export async function answerStandalone(call: HookCall, recorder: Recorder, signal: Abort, id: string): Promise<Answer> {
  const plan = await readOrRecoverPlan(call.scope);
  if (!plan) return isSessionStart(call) ? {} : answerWithoutPlan(call, [], ['--hook', id]);
  const chains = chainsOfCall(call, plan.chains);
  const step = chains[call.event]?.find((candidate) => candidate.id === id && candidate.standalone);
  // An entry that a start has just removed stays loaded until the client reads its settings again.
  if (!step) return {};

  const isNative = step.usesDialect || call.runtime.speaksCanonical;
  const passesThrough = isNative && !call.runtime.deniesOnError;
  // The client has applied the entry's matcher, but for the one that version 1 leaves out.
  const steps = [isNative && call.event !== 'DirectoryAdded' ? { ...step, match: undefined } : step];
  const results = await runRecorded(call, { chains, steps }, recorder, signal);
  if (!results) return TERMINATED;
  const messages = recorder.finish();
  const [first] = results;
  const denies = first?.error && first.verdict.decision === 'deny' && step.failClosed;
  if (denies && rulesOf(call.event).unmerged) return { stderr: `${joined(first.verdict.reasons)}\n`, code: EXIT_BLOCK };
  if (!passesThrough || denies || !first?.process) {
    return { stdout: composeReply(call, [...results.map(({ verdict }) => verdict), { messages }]) };
  }
  const { ending, stdout, stderr } = first.process;
  if (ending.kind === 'backgrounded') return {};
  if (ending.kind === 'killed') return { stdout, stderr: `${first.verdict.messages?.join('\n')}\n`, code: 1 };
  if (ending.kind !== 'exited') return { stderr: `${first.verdict.messages?.join('\n')}\n`, code: 1 };
  const code = ending.code === EXIT_BLOCK ? 1 : ending.code;
  return { stdout, stderr, code: code === 2 ? EXIT_BLOCK : code };
}
