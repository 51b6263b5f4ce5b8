// Copilot also runs the entries in a project's Claude Code settings. Under hookctl, those hooks must behave as they did
// when Copilot ran them itself.

import { asEvent, type EventName } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { variable } from '../../support/environment.js';
import { canonical, isObject, type JsonObject } from '../../support/json.js';
import { join } from '../../support/path.js';
import { readOutput } from '../canonical/output.js';
import { chainEntryCount, isFromHost, readJson } from '../common/host-entries.js';
import { printReply } from '../common/translate.js';
import { chosenFolder } from '../common/user-folder.js';
import type { Guest, HookOutput, Reading } from '../types/runtime.js';
import { copilotMatches } from './matcher.js';
import { completed, readCopilotOutput, sentEvent, splitOutput } from './output.js';
import { inSnakeCase } from './payload.js';
import { USER_FOLDER } from './transcript.js';

/** Only hooks get this variable. The agent's shell does not, so neither does another client that is started there. */
export const PROJECT_VARIABLE = 'COPILOT_PROJECT_DIR';
export const DEFAULT_TIMEOUT_MS = 30_000;

/** Copilot takes hooks from every JSON file in this folder. */
export const hooksFolder = (scope: Scope) =>
  join(scope.kind === 'project' ? join(scope.root, '.github') : chosenFolder(USER_FOLDER), 'hooks');

export const ownHookFile = (scope: Scope) => join(hooksFolder(scope), 'hookctl.json');

/** The files of Claude Code's that Copilot reads. */
export const hostSettings = (project: string) =>
  ['settings.json', 'settings.local.json'].map((name) => join(project, '.claude', name));

const isSender = (payload: JsonObject) =>
  Boolean(variable(PROJECT_VARIABLE)) && 'timestamp' in payload && !isFromHost(payload);

function hasOwnEntries(scope: Scope): boolean {
  const file = readJson(ownHookFile(scope));
  if (!isObject(file) || file.disableAllHooks === true || (file.version ?? 1) !== 1) return false;
  return JSON.stringify(file.hooks ?? null).includes('hookctl/run');
}

const entryCount: Guest['entryCount'] = (scope, entryEvent, payload) =>
  chainEntryCount(variable(PROJECT_VARIABLE) ?? scope.root, entryEvent, (match) =>
    copilotMatches(match, asEvent(entryEvent), payload),
  );

/** The calls of one message share a timestamp. The result is left out, since a hook may change it. */
function callKey(entryEvent: string, payload: JsonObject): string {
  const { tool_result, ...fields } = inSnakeCase(payload);
  return canonical([entryEvent, fields]);
}

/**
 * A denial skips the later entries. Otherwise they receive the rewritten input, and must repeat an "ask" for an
 * identical call.
 */
function replyForRepeats(entryEvent: string, payload: JsonObject, printed: string) {
  const { permissionDecision, permissionDecisionReason, modifiedArgs, decision } = splitOutput(printed).reply;
  if (permissionDecision === 'deny' || (entryEvent === 'PostToolUse' && decision === 'block')) return undefined;
  return {
    key: callKey(entryEvent, modifiedArgs === undefined ? payload : { ...payload, tool_input: modifiedArgs }),
    reply: printReply({ permissionDecision, permissionDecisionReason }),
  };
}

/**
 * The hook was written for Claude Code, so the reply fields that Copilot would ignore keep their Claude Code meaning.
 */
function read(event: EventName, output: HookOutput, payload: JsonObject): Reading {
  const own = readCopilotOutput(event, output, payload);
  // A hook that is meant for the turn's end must not block a subagent.
  if (own.error || (event === 'Stop' && 'parent_agent_id' in payload)) return own;
  const { verdict, error } = readOutput(sentEvent(event, payload), output, payload);
  const hasOutput = own.verdict.contexts?.length || splitOutput(output.stdout).progress.length > 0;
  if (error || hasOutput) return own;
  const { decision, reasons, contexts, messages, updatedOutput } = verdict;
  // A Claude Code hook may deny a Copilot call, but not approve it.
  const block = decision === 'deny' && { decision, reasons };
  return { verdict: completed(own.verdict, { ...block, contexts, messages, updatedOutput }) };
}

export const copilotAsGuest: Guest = {
  host: 'claude',
  defaultTimeoutMs: DEFAULT_TIMEOUT_MS,
  isSender,
  hasOwnEntries,
  entryCount,
  repeats: { callKey, reply: replyForRepeats },
  read,
};
