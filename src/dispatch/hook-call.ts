import { guestsOf, RUNTIMES, runtimeFor } from '../clients/runtimes.js';
import type { ClientRuntime } from '../clients/types/runtime.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import { rulesOf } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import { COLD_VARIABLE, RESIDENT_VARIABLE } from '../model/resident.js';
import {
  LAUNCH_VARIABLE,
  MARKS_VARIABLE,
  READY_VARIABLE,
  RELAYS_VARIABLE,
  SERVES_VARIABLE,
} from '../model/run-marks.js';
import { type HookInput, textField } from '../model/verdict.js';
import { Rendezvous } from '../store/rendezvous.js';
import { sessionDirOf } from '../store/sessions.js';
import { environment, variable } from '../support/environment.js';
import { workingFolder } from '../support/errors.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';
import { basename, nativeForm, ownForm } from '../support/path.js';
import { uniqueName } from '../support/system.js';
import { HookProcesses } from './hook-process.js';
import type { DispatchRequest } from './request.js';

/** One call of the dispatcher: who sent what. */
export interface HookCall {
  scope: Scope;
  /** Whose entry was called, and so whose chains run. */
  client: ClientId;
  /** Set when another client called that entry. `runtime` is then that one's. */
  guest?: ClientId;
  runtime: ClientRuntime;
  /** The client's own name for the event, and the baseline's. */
  entryEvent: string;
  event: EventName;
  /** The bytes that the client sent, and the object in them. */
  raw: Buffer;
  payload: JsonObject;
  inputs: HookInput[];
  /** The first input, for the canonical fields that all of them share, such as `source`. */
  common: HookInput;
  /** Only hooks in the client's own dialect receive it. */
  dialectOnly?: true;
  /** The event that those hooks are on, where it need not be `event`. */
  dialectEvent?: EventName;
  /** Under a `foreign` program, the fallback entries run the scripts. An `unreadable` payload is not a JSON object. */
  sender: 'client' | 'foreign' | 'unreadable';
  session: string;
  /** The session's state folder. */
  sessionDir: string;
  project: string;
  /** Set when the client was started in this subfolder of the project. */
  launchFolder?: string;
  env: NodeJS.ProcessEnv;
  /** Where hooks run. */
  cwd?: string;
  processes: HookProcesses;
  dispatchId: string;
  /** Set in a resident: when it took the call. */
  takenAt?: number;
  /** A run by `hookctl test`, which must leave no trace in the session. */
  isTest: boolean;
  /** A test case asks for the call to be judged as on Windows. */
  playsWindows?: boolean;
}

function hookEnvironment(project: string): NodeJS.ProcessEnv {
  // The first two belong to the repair plugin.
  const {
    CLAUDE_PLUGIN_ROOT,
    CLAUDE_PLUGIN_DATA,
    HOOKCTL_BLOCKED,
    [MARKS_VARIABLE]: marks,
    [READY_VARIABLE]: readyMark,
    [LAUNCH_VARIABLE]: launchFolder,
    [RELAYS_VARIABLE]: relays,
    [SERVES_VARIABLE]: serves,
    [RESIDENT_VARIABLE]: residentFolder,
    [COLD_VARIABLE]: coldCause,
    ...given
  } = environment().env;
  // The `run` script hid these from hookctl's own Node.
  const { HOOKCTL_CA_CERTS: certificates, HOOKCTL_NODE_OPTIONS: options, ...env } = given;
  return {
    ...env,
    ...(certificates && { NODE_EXTRA_CA_CERTS: certificates }),
    ...(options && { NODE_OPTIONS: options }),
    CLAUDE_PROJECT_DIR: project,
  };
}

/** `entryEvent` is the client's own name for the event. A call that a test plays is that client's, whatever the variables say. */
export async function readHookCall(
  scope: Scope,
  client: ClientId,
  entryEvent: string,
  raw: Buffer,
  { takenAt, isPlayed }: Pick<DispatchRequest, 'takenAt'> & { isPlayed?: true } = {},
): Promise<HookCall> {
  // PowerShell puts one byte order mark, or two, before what it pipes.
  const parsed = tryParseJson(raw.toString().trim());
  const payload = isObject(parsed) ? parsed : {};
  // The user's settings are a project's too, in a session that is started in the home folder.
  const guests = isPlayed ? [] : guestsOf(client, { kind: 'project' });
  const guest = guests.find((id) => runtimeFor(id, payload).guest?.isSender(payload));
  const runtime = isPlayed ? RUNTIMES[client] : runtimeFor(guest ?? client, payload);
  const { event, inputs, foreign, dialectOnly, dialectEvent } = await runtime.translate(entryEvent, payload);
  const leavesScripts = (guest ? runtime.guest?.leavesScripts : foreign) && !variable(SERVES_VARIABLE);
  const [common = payload] = inputs;
  const session = textField(common, 'session_id') || 'unknown';
  const project =
    variable(runtime.projectVariable) || nativeForm(scope.kind === 'project' ? scope.root : workingFolder());
  const launchFolder = ownForm(variable(LAUNCH_VARIABLE) ?? '') || undefined;
  return {
    scope,
    client,
    guest,
    runtime,
    entryEvent,
    event,
    raw,
    payload,
    inputs,
    common,
    dialectOnly,
    dialectEvent,
    sender: leavesScripts ? 'foreign' : isObject(parsed) ? 'client' : 'unreadable',
    session,
    sessionDir: sessionDirOf(scope, session),
    project: ownForm(project),
    launchFolder,
    env: { ...hookEnvironment(project), HOOKCTL_CLIENT: guest ?? client },
    cwd: environment().cwd,
    processes: new HookProcesses(),
    dispatchId: uniqueName(),
    takenAt,
    isTest: false,
  };
}

/** For the records: who made the call and, for a guest, through whose entry. */
export const senderOf = ({ client, guest }: HookCall) => (guest ? { client: guest, via: client } : { client });

/** What the event's matchers are tried on. */
export function subjectOf(event: EventName, input: HookInput): string | undefined {
  const { matchField } = rulesOf(event);
  const subject = matchField && textField(input, matchField);
  return event === 'FileChanged' && subject ? basename(subject) : subject;
}

export function isSessionStart({ event, common, sender }: HookCall): boolean {
  return event === 'SessionStart' && common.source !== 'compact' && sender !== 'foreign';
}

/** On the other events the client shows no message, so a notice waits for the next one. */
export const showsMessages = ({ event }: HookCall) =>
  !['SessionEnd', 'ConfigChange', 'PreCompact', 'PostCompact'].includes(event);

/** Whether a real client should have loaded the repair plugin. It does not in a launch from a subfolder. */
export const hasRepairPlugin = ({ runtime, launchFolder }: HookCall) =>
  Boolean(runtime.wrappers.repairPlugin && !launchFolder && variable(runtime.pidVariable));

/** Where the entries that receive this event meet. The `run` script may have added a line end to the payload. */
export const eventRendezvous = ({ runtime, raw }: HookCall, purpose: string) =>
  Rendezvous.of(purpose, variable(runtime.pidVariable), String(raw).trimEnd());
