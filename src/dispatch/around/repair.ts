// Decides from small records whether there is anything to repair or check. Only then is the baseline's machinery loaded.

import { existsSync } from 'node:fs';
import { isCurrentProfile } from '../../clients/profiles.js';
import { mergeVerdicts, textField } from '../../model/verdict.js';
import { appliedFile, isCurrent, readSyncMark, type SyncMark } from '../../store/applied.js';
import type { AppliedPlan } from '../../store/plan.js';
import { readSession, saveSession } from '../../store/sessions.js';
import { sleep } from '../../support/deadline.js';
import { variable } from '../../support/environment.js';
import { describeFailure } from '../../support/errors.js';
import { stampsOf, unchanged } from '../../support/files.js';
import { type HookCall, isSessionStart, senderOf, showsMessages } from '../hook-call.js';
import type { Recorder } from '../recorder.js';
import { type ChainWrapper, chooseSteps, NO_PLAN, NoReply } from '../work.js';
import { isCheckDue } from './check-due.js';
import { lostStateNotices } from './lost-state.js';

interface PreparedPlan {
  /** Undefined when there has never been a good plan. */
  plan: AppliedPlan | undefined;
  messages: string[];
  /** See store/handovers.ts. */
  handovers?: readonly string[];
}

const loadSessionWork = () => import('../../session/index.js');

/** The sync mark without the files of other profiles. Undefined when it does not cover the caller's own folder. */
function ownSyncMark({ scope, client }: HookCall, mark = readSyncMark(scope)): SyncMark | undefined {
  if (!mark || scope.kind === 'project') return mark;
  const { profiles = [] } = mark;
  if (!profiles.some((profile) => profile.client === client && isCurrentProfile(profile))) return undefined;
  const others = profiles.filter((profile) => !isCurrentProfile(profile)).flatMap(({ paths }) => paths);
  return {
    ...mark,
    stamps: Object.fromEntries(Object.entries(mark.stamps).filter(([path]) => !others.includes(path))),
  };
}

async function prepareStart(
  call: HookCall,
  plan: AppliedPlan | undefined,
  recorder: Recorder,
): Promise<Partial<PreparedPlan>> {
  const { scope, client, runtime, common } = call;
  const applied = appliedFile(scope).peek();
  const mark = ownSyncMark(call, applied?.mark);
  const isCopyTrue = JSON.stringify(plan?.chains) === JSON.stringify(applied?.plan?.chains);
  const isSynced = isCurrent(mark) && mark.isComplete && !mark.clears && isCopyTrue;
  const isHealthy = !(await isCheckDue(call, plan, recorder)) && isSynced;
  const done = isHealthy
    ? undefined
    : await (await loadSessionWork()).startSession(scope, client, textField(common, 'source'), call.session);
  // The first prompt waits for this hook, so waiting here means that the first tool call is guarded.
  const repairedAt = done?.repairedAt ?? (isHealthy ? mark : readSyncMark(scope))?.repairedAt ?? 0;
  const wait = Math.min(runtime.reloadMs ?? 0, repairedAt + (runtime.reloadMs ?? 0) - Date.now());
  if (wait > 0) await sleep(wait);
  return done ?? {};
}

function recordSession(call: HookCall): void {
  const { scope, session: id, runtime, common, event } = call;
  const now = new Date().toISOString();
  if (event === 'SessionEnd') {
    const started = readSession(scope, id);
    if (started) saveSession(scope, { ...started, endedAt: now });
    return;
  }
  const pid = Number(variable(runtime.pidVariable)) || undefined;
  const [name, transcript] = ['session_title', 'transcript_path'].map((field) => textField(common, field));
  saveSession(scope, { id, name, ...senderOf(call), pid, transcript, project: call.project, startedAt: now });
}

/** A client reports no change that it makes to its settings itself, so the live files are looked at with each prompt. */
function needsHold(call: HookCall, { sources }: AppliedPlan): boolean {
  const { event, sender } = call;
  if (sender === 'foreign') return false;
  if (event === 'ConfigChange' || event === 'SessionEnd') return !isCurrent(ownSyncMark(call));
  if (event !== 'UserPromptSubmit') return false;
  const stamps = Object.entries(ownSyncMark(call)?.stamps ?? {});
  return !unchanged(Object.fromEntries(stamps.filter(([path]) => !(path in sources))));
}

/** For an event other than a session start. */
export const needsSessionWork = (call: HookCall, plan: AppliedPlan | undefined) =>
  !plan || needsHold(call, plan) || !unchanged(plan.sources);

/** From a subfolder, a prompt is the first event after a checkout. Its turn waits until the client has the new entries. */
async function withReload<T>({ scope, runtime, event, launchFolder }: HookCall, work: () => Promise<T>): Promise<T> {
  if (!launchFolder || event !== 'UserPromptSubmit' || !runtime.subfolders) return work();
  const stamps = stampsOf([runtime.subfolders.entriesFile(scope.root)]);
  const result = await work();
  if (!unchanged(stamps)) await sleep(runtime.reloadMs ?? 0);
  return result;
}

async function prepare(
  call: HookCall,
  plan: AppliedPlan | undefined,
  recorder: Recorder,
): Promise<Partial<PreparedPlan>> {
  const { scope, event, sender } = call;
  const starting = isSessionStart(call);
  if (sender === 'client' && (starting || event === 'SessionEnd')) recorder.attempt(() => recordSession(call));
  if (starting) return prepareStart(call, plan, recorder);
  if (!plan) {
    const recovered = (await loadSessionWork()).recoverPlan(scope);
    const isBehind = recovered.plan && !unchanged(recovered.plan.sources);
    return isBehind ? { ...recovered, ...(await prepare(call, recovered.plan, recorder)) } : recovered;
  }
  if (!needsSessionWork(call, plan)) return {};
  const { holdSession, followBaseline } = await loadSessionWork();
  return withReload(call, () =>
    needsHold(call, plan) ? holdSession(scope, showsMessages(call)) : followBaseline(scope, plan, showsMessages(call)),
  );
}

/** Never rejects. */
async function prepareEvent(
  call: HookCall,
  applied: AppliedPlan | undefined,
  recorder: Recorder,
): Promise<PreparedPlan> {
  const isUnknown = !applied && !existsSync(call.sessionDir);
  try {
    const { plan = applied, messages = [], handovers } = await prepare(call, applied, recorder);
    return { plan, handovers, messages: [...messages, ...(plan ? lostStateNotices(call, plan, isUnknown) : [])] };
  } catch (error) {
    return { plan: applied, messages: [`hookctl could not check the settings: ${describeFailure(error)}`] };
  }
}

/** Repairs and checks the settings as far as this event calls for it, and goes on with the plan that is then in force. */
export const repair: ChainWrapper = async (work, next) => {
  const { plan, messages, handovers } = await prepareEvent(work.call, work.plan, work.recorder);
  if (!plan) throw new NoReply({ unable: messages.join(' ') || NO_PLAN });
  return mergeVerdicts([{ messages }, await next({ ...chooseSteps(work, plan), handovers })]);
};
