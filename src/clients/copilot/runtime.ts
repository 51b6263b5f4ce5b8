import { resultText } from '../common/translate.js';
import type { ClientRuntime } from '../types/runtime.js';
import { copilotAsGuest, PROJECT_VARIABLE } from './guest.js';
import { copilotMatches, matcherProblem } from './matcher.js';
import { readCopilotOutput, sentEvent, withCopilotFields } from './output.js';
import { simultaneousCalls, translate } from './payload.js';
import { copilotReply, rewrittenArguments } from './reply.js';
import { USER_FOLDER } from './transcript.js';
import { inVsCode } from './vscode.js';

export const copilotRuntime: ClientRuntime = {
  userFolder: USER_FOLDER,
  shell: 'bash',
  windowsShell: { flags: ['-NoProfile', '-NoLogo'] },
  // Only the context after a tool is cut short, and Copilot does that to all hooks' together.
  contextLimit: Number.POSITIVE_INFINITY,
  heedsErrexit: true,
  usesPowerShellOnWindows: true,
  deniesOnError: true,
  readsRepositoryTop: true,
  projectVariable: PROJECT_VARIABLE,
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  guest: copilotAsGuest,
  variant: inVsCode,
  wrappers: {},
  translate,
  simultaneousCalls,
  reply: copilotReply,
  dialect: {
    runsInTurn: true,
    skipsRest: (event, { decision, replacesResult }) =>
      decision === 'deny' && (event === 'PreToolUse' || Boolean(replacesResult)),
    matches: (match, event, payload) => copilotMatches(match, sentEvent(event, payload), payload),
    matcherProblem,
    read: readCopilotOutput,
    amendReading: withCopilotFields,
    withInput: (payload, input) => ({
      ...payload,
      tool_input: rewrittenArguments(payload, input) ?? payload.tool_input ?? null,
    }),
    withResult: (payload, result) => ({
      ...payload,
      tool_result: { result_type: 'success', text_result_for_llm: resultText(result) },
    }),
  },
};
