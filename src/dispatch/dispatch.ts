import { join } from 'node:path';
import type { EventChains, Step } from '../model/plan.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { readChains } from '../store/applied.js';
import { takeHandoff } from '../store/handoffs.js';
import { mutedHooks, readSession, takeNotices } from '../store/sessions.js';
import { describeError } from '../support/errors.js';
import { toList } from '../support/json.js';
import { type ChainOptions, chainOf, runChain } from './chain.js';
import { claimStart } from './claim.js';
import { guardCleanup } from './interrupt.js';
import { Journal } from './journal.js';
import { isSessionStart, maintain } from './maintain.js';
import { type Occasion, takes } from './occasion.js';
import { childProcesses } from './process.js';
import { composeReply } from './reply.js';
import { standInForClient } from './stand-in.js';
import type { StepResult } from './step.js';

export interface Answer {
  stdout?: string | Buffer;
  stderr?: string | Buffer;
  code?: number;
}

/** A standalone entry turns this into exit 2. Any other failure, a damaged `run` script included, becomes 1. */
const EXIT_BLOCK = 75;
/** The client shows no message from these, so a notice waits for the next event. */
const UNHEARD = ['SessionEnd', 'ConfigChange', 'PreCompact', 'PostCompact'];

function mayTake(step: Step, occasion: Occasion): boolean {
  try {
    return occasion.inputs.some((input) => takes(step, occasion, input) !== false);
  } catch {
    return true;
  }
}

async function runRecorded(occasion: Occasion, chains: EventChains, journal: Journal, options: ChainOptions) {
  const steps = options.steps ?? chainOf(chains, occasion.event);
  const ended = new Set<Step>();
  const unfinished = () => steps.filter((step) => !ended.has(step) && mayTake(step, occasion));
  const runsCommands = steps.some(({ action }) => action.kind !== 'builtin');
  const isInterrupted = runsCommands ? guardCleanup(occasion, journal, unfinished) : () => false;
  return runChain(occasion, chains, {
    ...options,
    muted: mutedHooks(occasion.folder),
    async onResult(result: StepResult) {
      // After the signal, the rest of the chain belongs to the detached dispatcher.
      if (isInterrupted()) await new Promise(() => {});
      ended.add(result.step);
      journal.run(result);
    },
  });
}

/** With no plan, the `run` script knows what it would do if hookctl were missing. */
function actAsMissing(occasion: Occasion, entryEvent: string, messages: string[]): Answer {
  if (isSessionStart(occasion)) return { stdout: composeReply(occasion, [{ messages }]) };
  const args = [join(occasion.scope.folder, 'run'), occasion.client, entryEvent];
  const env = { ...occasion.env, HOOKCTL_UNAVAILABLE: '1' };
  return { stdout: childProcesses().spawnSync('/bin/sh', args, { input: occasion.raw, env }).stdout ?? '' };
}

/** Whether this call repeats one that has been answered already. */
function isEcho(occasion: Occasion, caller: 'entry' | 'anchor'): boolean {
  const { event, protocol, scope, session } = occasion;
  if (event === 'SessionEnd') return Boolean(protocol.repeatsEnd && readSession(scope, session)?.endedAt);
  if (event !== 'SessionStart' || !protocol.anchored) return false;
  return isSessionStart(occasion) ? !claimStart(occasion, caller) : caller === 'anchor';
}

/** A client that does not name its process to hooks may be running them in a daemon, with another's environment. */
function handoffFor({ scope, folder, client, protocol }: Occasion): string | undefined {
  return takeHandoff(scope, folder, protocol.pidVariable ? undefined : client);
}

/** Answers the entry that stands for an event's whole chain. */
export async function dispatchEvent(
  occasion: Occasion,
  entryEvent: string,
  caller: 'entry' | 'anchor',
): Promise<Answer> {
  if (isEcho(occasion, caller)) return {};
  const journal = new Journal(occasion);
  const { chains, messages } = await maintain(occasion, journal);
  if (!chains) return actAsMissing(occasion, entryEvent, messages);
  journal.event();
  const results = await runRecorded(occasion, chains[occasion.client] ?? {}, journal, {});

  const notices = UNHEARD.includes(occasion.event) ? [] : (journal.attempt(() => takeNotices(occasion.folder)) ?? []);
  if (occasion.sender === 'unreadable') notices.push(`hookctl: the ${entryEvent} payload is not a JSON object.`);
  const verdicts: Verdict[] = [{ messages: [...messages, ...notices] }, ...results.map(({ verdict }) => verdict)];
  if (isSessionStart(occasion)) verdicts.push({ contexts: toList(journal.attempt(() => handoffFor(occasion))) });
  const verdict = mergeVerdicts(verdicts);
  const final = journal.attempt(() => standInForClient(verdict, occasion)) ?? verdict;
  return { stdout: composeReply(occasion, [final, { messages: journal.close() }]) };
}

/** Answers the entry of one standalone hook. Its output and exit code are the client's to read. */
export async function dispatchStandalone(occasion: Occasion, entryEvent: string, id: string): Promise<Answer> {
  const journal = new Journal(occasion);
  let chains = readChains(occasion.scope);
  try {
    chains ??= (await import('../upkeep/index.js')).recoverPlan(occasion.scope).chains;
  } catch (error) {
    return { stderr: `hookctl: ${describeError(error)}\n`, code: 1 };
  }
  if (!chains) return isSessionStart(occasion) ? {} : actAsMissing(occasion, entryEvent, []);
  const own = chains[occasion.client] ?? {};
  const step = own[occasion.event]?.find((candidate) => candidate.id === id && candidate.standalone);
  // An entry that a start has just removed stays loaded until the client reads its settings again.
  if (!step) return {};
  const passesThrough = step.native || !occasion.protocol.native;
  const steps = [passesThrough ? { ...step, match: undefined } : step];
  const results = await runRecorded(occasion, own, journal, { steps });
  const messages = journal.close();
  const [first] = results;
  const denies = first?.error && first.verdict.decision === 'deny' && step.failClosed;
  if (!passesThrough || denies || !first?.process) {
    return { stdout: composeReply(occasion, [...results.map(({ verdict }) => verdict), { messages }]) };
  }
  const { ending, stdout, stderr } = first.process;
  if (ending.kind !== 'exited') return { stderr: `${first.verdict.messages?.join('\n')}\n`, code: 1 };
  const code = ending.code === EXIT_BLOCK ? 1 : ending.code;
  return { stdout, stderr, code: code === 2 ? EXIT_BLOCK : code };
}

/** Runs the cleanup hooks that an interrupted dispatcher left behind. */
export async function dispatchCleanup(occasion: Occasion, ids: readonly string[]): Promise<Answer> {
  const chains = readChains(occasion.scope)?.[occasion.client] ?? {};
  const journal = new Journal(occasion);
  const steps = chainOf(chains, occasion.event).filter(({ id }) => ids.includes(id));
  await runChain(occasion, chains, {
    steps,
    muted: mutedHooks(occasion.folder),
    onResult: (result) => journal.run(result),
  });
  return {};
}
