// How each kind of entry is answered.

import { currentChains } from '../clients/profiles.js';
import { rulesOf } from '../model/events.js';
import type { EventChains, Step } from '../model/plan.js';
import { chained, relaysFor } from '../model/plan.js';
import { EXIT_BLOCK } from '../model/run-marks.js';
import { joined, mergeVerdicts } from '../model/verdict.js';
import { takeHandoff } from '../store/handoffs.js';
import type { AppliedPlan } from '../store/plan.js';
import { readPlan } from '../store/plan.js';
import { isFirstTime, readSession, takeNotices } from '../store/sessions.js';
import type { StartCaller } from '../store/start-marks.js';
import { toList } from '../support/json.js';
import { someOf } from '../support/text.js';
import { chainsOfCall } from './call-chains.js';
import { claimStart } from './claim.js';
import { takeLateReplies } from './command.js';
import { emulateMissingFeatures } from './emulation.js';
import { handoversOf } from './handovers.js';
import type { HookCall } from './hook-call.js';
import { recordLaunch, recordModule, stepsForModule } from './hooks-module.js';
import { noteSettingsFolder } from './lost-settings.js';
import { readOrRecoverPlan, readOwnPlan } from './own-plan.js';
import { recordPluginEvidence } from './plugin-evidence.js';
import { isHeard, isSessionStart, needsSessionWork, type PreparedPlan, prepareEvent } from './prepare.js';
import { wasFoundAbsent } from './ready.js';
import { runRecorded } from './recorded-chain.js';
import type { Recorder } from './recorder.js';
import { Relay } from './relay.js';
import { composeReply, relayContext } from './reply.js';
import type { Abort, Answer } from './request.js';
import { subfolderNotices } from './subfolder.js';

const NO_PLAN = 'hookctl cannot load the baseline. Run hookctl doctor.';
const TERMINATED: Answer = { failure: 'it was told to end before its hooks had finished.' };

/** How many other entries wait to carry a part of this call's context. */
function relayCount({ runtime, event, client, launchFolder }: HookCall, plan: AppliedPlan | undefined): number {
  if (!plan || !runtime.repairedFile) return 0;
  const chains = currentChains(plan.chains, client);
  // From a subfolder the repair plugin does not load, and only a long text has relays in the settings.
  return launchFolder && !chains[event]?.some(({ isLong }) => isLong) ? 0 : relaysFor(event, chains);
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

/** Another program's payloads are not known well enough to imitate it, so the fallback entries run the scripts. */
function foreignNotice(call: HookCall, chains: EventChains): string[] {
  const steps = chained(Object.values(chains).flat());
  if (steps.length === 0 || !isHeard(call) || !isFirstTime(call.sessionDir, 'foreign')) return [];
  const gates = steps.flatMap(({ id, action, failClosed }) =>
    action.kind === 'builtin' && failClosed ? `"${id}"` : [],
  );
  const skipped = gates.length > 0 ? `, and gates and workflows are skipped: ${someOf([...new Set(gates)], 5)}` : '';
  return [`hookctl: this call does not look like Claude Code's, so the scripts run in no order${skipped}.`];
}

async function runEvent(
  call: HookCall,
  recorder: Recorder,
  signal: Abort,
  prepared: PreparedPlan & { plan: AppliedPlan },
) {
  const { plan, messages, handovers = [] } = prepared;
  const chains = chainsOfCall(call, plan.chains);
  if (call.sender === 'foreign') {
    return { messages: [...messages, ...(recorder.attempt(() => foreignNotice(call, chains)) ?? [])] };
  }
  const isLate = wasFoundAbsent(call.raw);
  const isHandedOver = ({ id }: Step) => handovers.includes(`${call.event}/${id}`);
  const isOurs = (step: Step) =>
    step.direct ? isHandedOver(step) : step.action.kind === 'builtin' || !(isLate || isHandedOver(step));
  const steps = (chains[call.event] ?? []).filter((step) => !step.standalone && isOurs(step));
  recorder.event();
  recorder.attempt(() => recordPluginEvidence(call, plan.plugins, recorder));
  const lastIds = recorder.attempt(() => stepsForModule(call, chains))?.map(({ id }) => id) ?? [];
  const last = steps.filter(({ id }) => lastIds.includes(id));
  const results = await runRecorded(call, { chains, steps, last }, recorder, signal);
  if (!results) return undefined;

  const notices = (isHeard(call) && recorder.attempt(() => takeNotices(call.sessionDir))) || [];
  if (call.sender === 'unreadable') notices.push(`hookctl: the ${call.entryEvent} payload is not a JSON object.`);
  if (isSessionStart(call)) notices.push(...(recorder.attempt(() => subfolderNotices(call)) ?? []));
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
  if (isSessionStart(call)) recorder.attempt(() => recordLaunch(call, caller));
  if (isRepeat(call, caller)) return isSessionStart(call) ? answerRelay(call) : {};
  if (isSessionStart(call)) recorder.attempt(() => recordModule(call, applied));
  const relays = relayCount(call, applied);
  const relay = relays > 0 ? new Relay(call) : undefined;
  recorder.attempt(() => relay?.open());
  try {
    const { plan, ...prepared } = await prepareEvent(call, applied, recorder);
    if (!plan) return { unable: prepared.messages.join(' ') || NO_PLAN };
    if (isSessionStart(call)) recorder.attempt(() => noteSettingsFolder(call));
    const handovers = await handoversOf(call, caller, prepared.handovers).catch(() => prepared.handovers);
    const verdict = await runEvent(call, recorder, signal, { plan, messages: prepared.messages, handovers });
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
  if (!plan) return { unable: NO_PLAN };
  const chains = chainsOfCall(call, plan.chains);
  const step = chains[call.event]?.find(
    (candidate) => candidate.id === id && candidate.standalone && !candidate.direct,
  );
  // An entry that a start has just removed stays loaded until the client reads its settings again.
  if (!step || call.sender === 'foreign' || wasFoundAbsent(call.raw)) return {};

  const isNative = step.usesDialect || call.runtime.speaksCanonical;
  const passesThrough = isNative && !call.runtime.deniesOnError;
  // The client has applied the entry's matcher.
  const steps = [isNative ? { ...step, match: undefined } : step];
  const results = await runRecorded(call, { chains, steps }, recorder, signal);
  if (!results) return TERMINATED;
  const messages = recorder.finish();
  const [first] = results;
  const denies = first?.error && first.verdict.decision === 'deny' && (step.failClosed || first.isCutShort);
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
