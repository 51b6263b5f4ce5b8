import { basename } from 'node:path';
import type { Protocol } from '../clients/protocol.js';
import { PROTOCOLS } from '../clients/protocols.js';
import { rulesOf } from '../model/events.js';
import { matches } from '../model/matcher.js';
import type { ClientId, Scope, Step } from '../model/plan.js';
import { type HookInput, textField } from '../model/verdict.js';
import { sessionFolder } from '../store/sessions.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';

/** One call of the dispatcher: who sent what. */
export interface Occasion {
  scope: Scope;
  client: ClientId;
  protocol: Protocol;
  /** In the baseline's names. */
  event: string;
  /** The bytes that the client sent, and the object in them. */
  raw: Buffer;
  payload: JsonObject;
  inputs: HookInput[];
  /** Only hooks in the client's own dialect hear of it. */
  nativeOnly?: true;
  /** `foreign` is another program's payload; `unreadable` is not a JSON object at all. */
  sender: 'client' | 'foreign' | 'unreadable';
  session: string;
  /** The session's state folder. */
  folder: string;
  project: string;
  env: NodeJS.ProcessEnv;
  /** Where hooks run, when that is not where hookctl does. */
  cwd?: string;
  /** A trial by `hookctl test`, which must leave no trace in the session. */
  rehearsal: boolean;
}

function hookEnvironment(project: string): NodeJS.ProcessEnv {
  // The first two belong to the anchor. The `run` script hid the certificates, which slow Node's start.
  const { CLAUDE_PLUGIN_ROOT, CLAUDE_PLUGIN_DATA, HOOKCTL_BLOCKED, HOOKCTL_CA_CERTS, ...env } = process.env;
  return { ...env, ...(HOOKCTL_CA_CERTS && { NODE_EXTRA_CA_CERTS: HOOKCTL_CA_CERTS }), CLAUDE_PROJECT_DIR: project };
}

/** `entryEvent` is the client's own name for the event. */
export function readOccasion(scope: Scope, client: ClientId, entryEvent: string, raw: Buffer): Occasion {
  const protocol = PROTOCOLS[client];
  const parsed = tryParseJson(raw.toString());
  const payload = isObject(parsed) ? parsed : {};
  const { event, inputs, foreign, nativeOnly } = protocol.translate(entryEvent, payload);
  const session = textField(payload, 'session_id') || 'unknown';
  const named = protocol.native ? undefined : process.env.CLAUDE_PROJECT_DIR;
  const project = named || (scope.kind === 'project' ? scope.root : process.cwd());
  return {
    scope,
    client,
    protocol,
    event,
    raw,
    payload,
    inputs,
    nativeOnly,
    sender: isObject(parsed) ? (foreign ? 'foreign' : 'client') : 'unreadable',
    session,
    folder: sessionFolder(scope, session),
    project,
    env: { ...hookEnvironment(project), HOOKCTL_CLIENT: client },
    rehearsal: false,
  };
}

/** What the event's matchers are tried on. */
export function subjectOf(event: string, input: HookInput): string | undefined {
  const { matchField } = rulesOf(event);
  const subject = matchField && textField(input, matchField);
  return event === 'FileChanged' && subject ? basename(subject) : subject;
}

/** Whether a hook takes this input. Undefined when the payload lacks the field to tell. */
export function takes(
  step: Step,
  { event, protocol, payload, nativeOnly }: Occasion,
  input: HookInput,
): boolean | undefined {
  if (step.native && protocol.native) return protocol.native.matches(step.match, event, payload);
  if (nativeOnly) return false;
  if (!step.match || step.match === '*' || !rulesOf(event).matchField) return true;
  const subject = subjectOf(event, input);
  if (subject === undefined) return undefined;
  // This matcher is the list of files to watch, so its dots are not wildcards.
  if (event === 'FileChanged' && step.match.split('|').some((name) => basename(name) === subject)) return true;
  return matches(step.match, subject);
}
