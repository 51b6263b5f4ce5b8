// How each kind of entry is answered.

import { join } from 'node:path';
import type { EventName } from '../model/events.js';
import { chained } from '../model/plan.js';
import type { Verdict } from '../model/verdict.js';
import { mergeVerdicts } from '../model/verdict.js';
import { takeHandoff } from '../store/handoffs.js';
import { readChains } from '../store/plan.js';
import { mutedHooks, readSession, takeNotices } from '../store/sessions.js';
import { toList } from '../support/json.js';
import { runChain } from './chain.js';
import type { StartCaller } from './claim.js';
import { claimStart } from './claim.js';
import { emulateMissingFeatures } from './emulation.js';
import type { HookCall } from './hook-call.js';
import { isSessionStart, prepareEvent } from './prepare.js';
import { runRecorded } from './recorded-chain.js';
import type { Recorder } from './recorder.js';
import { composeReply } from './reply.js';
import type { Abort, Answer } from './request.js';

/** A standalone entry turns this into exit 2. Any other failure, a damaged `run` script included, becomes 1. */
const EXIT_BLOCK = 75;
const TERMINATED: Answer = { code: 143 };
/** The client shows no message from these, so a notice waits for the next event. */
const UNHEARD: EventName[] = ['SessionEnd', 'ConfigChange', 'PreCompact', 'PostCompact'];
const FALLBACK_MS = 10_000;

/** With no plan, the `run` script knows what it would do if hookctl were missing. */
async function answerByFallback(call: HookCall, messages: string[]): Promise<Answer> {
  if (isSessionStart(call)) return { stdout: composeReply(call, [{ messages }]) };
  const { stdout } = await call.processes.run({
    argv: ['/bin/sh', join(call.scope.folder, 'run'), call.client, call.entryEvent],
    input: call.raw,
    env: { ...call.env, HOOKCTL_UNAVAILABLE: '1' },
    timeoutMs: FALLBACK_MS,
  });
  return { stdout };
}

/** Whether this call repeats one that has been answered already. */
function isRepeat(call: HookCall, caller: StartCaller): boolean {
  const { event, runtime, scope, session } = call;
  if (event === 'SessionEnd') return Boolean(runtime.repeatsEnd && readSession(scope, session)?.endedAt);
  if (event !== 'SessionStart' || !runtime.hasRepairPlugin) return false;
  return isSessionStart(call) ? !claimStart(call, caller) : caller === 'plugin';
}

/** A client that does not name its process to hooks may be running them in a daemon, with another's environment. */
function handoffFor({ scope, sessionDir, client, runtime }: HookCall): string | undefined {
  return takeHandoff(scope, sessionDir, runtime.pidVariable ? undefined : client);
}

/** Answers the entry that stands for an event's whole chain. */
export async function answerEvent(
  call: HookCall,
  recorder: Recorder,
  signal: Abort,
  caller: StartCaller,
): Promise<Answer> {
  if (isRepeat(call, caller)) return {};
  const { chains: all, messages } = await prepareEvent(call, recorder);
  if (!all) return answerByFallback(call, messages);

  recorder.event();
  const chains = all[call.client] ?? {};
  const results = await runRecorded(call, { chains, steps: chained(chains[call.event]) }, recorder, signal);
  if (!results) return TERMINATED;

  const notices = UNHEARD.includes(call.event) ? [] : (recorder.attempt(() => takeNotices(call.sessionDir)) ?? []);
  if (call.sender === 'unreadable') notices.push(`hookctl: the ${call.entryEvent} payload is not a JSON object.`);
  const verdicts: Verdict[] = [{ messages: [...messages, ...notices] }, ...results.map(({ verdict }) => verdict)];
  if (isSessionStart(call)) verdicts.push({ contexts: toList(recorder.attempt(() => handoffFor(call))) });
  const verdict = mergeVerdicts(verdicts);
  const final = recorder.attempt(() => emulateMissingFeatures(verdict, call)) ?? verdict;
  return { stdout: composeReply(call, [final, { messages: recorder.finish() }]) };
}

/** Answers the entry of one standalone hook. Its output and exit code are the client's to read. */
export async function answerStandalone(call: HookCall, recorder: Recorder, signal: Abort, id: string): Promise<Answer> {
  const all = readChains(call.scope) ?? (await import('../session/index.js')).recoverPlan(call.scope).chains;
  if (!all) return isSessionStart(call) ? {} : answerByFallback(call, []);
  const chains = all[call.client] ?? {};
  const step = chains[call.event]?.find((candidate) => candidate.id === id && candidate.standalone);
  // An entry that a start has just removed stays loaded until the client reads its settings again.
  if (!step) return {};

  const passesThrough = step.usesDialect || call.runtime.speaksCanonical;
  const steps = [passesThrough ? { ...step, match: undefined } : step];
  const results = await runRecorded(call, { chains, steps }, recorder, signal);
  if (!results) return TERMINATED;
  const messages = recorder.finish();
  const [first] = results;
  const denies = first?.error && first.verdict.decision === 'deny' && step.failClosed;
  if (!passesThrough || denies || !first?.process) {
    return { stdout: composeReply(call, [...results.map(({ verdict }) => verdict), { messages }]) };
  }
  const { ending, stdout, stderr } = first.process;
  if (ending.kind !== 'exited') return { stderr: `${first.verdict.messages?.join('\n')}\n`, code: 1 };
  const code = ending.code === EXIT_BLOCK ? 1 : ending.code;
  return { stdout, stderr, code: code === 2 ? EXIT_BLOCK : code };
}

/** Runs the cleanup hooks that an interrupted dispatcher left behind. */
export async function answerCleanup(call: HookCall, recorder: Recorder, ids: readonly string[]): Promise<Answer> {
  const chains = readChains(call.scope)?.[call.client] ?? {};
  await runChain(call, chains, {
    steps: chained(chains[call.event]).filter(({ id }) => ids.includes(id)),
    muted: mutedHooks(call.sessionDir),
    onResult: (result) => recorder.run(result),
  });
  return {};
}
