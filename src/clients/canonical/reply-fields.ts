// Every field of the canonical reply. A test compares these tables with the types of the pinned Claude Code.

import type { EventName } from '../../model/events.js';
import type { FieldTypes } from '../common/fields.js';

export const TOP_FIELDS: FieldTypes = {
  decision: ['block', 'approve'],
  continue: 'boolean',
  suppressOutput: 'boolean',
  stopReason: 'string',
  reason: 'string',
  systemMessage: 'string',
  terminalSequence: 'string',
  hookSpecificOutput: 'object',
};

const CONTEXT: FieldTypes = { additionalContext: 'string' };
const PERMISSION: FieldTypes = {
  permissionDecision: ['allow', 'deny', 'ask', 'defer'],
  permissionDecisionReason: 'string',
};
const ELICITATION: FieldTypes = { action: ['accept', 'decline', 'cancel'], content: 'object' };

/** The fields of `hookSpecificOutput`, beside `hookEventName`. */
export const SPECIFIC_FIELDS: Partial<Record<EventName, FieldTypes>> = {
  Setup: CONTEXT,
  SessionStart: {
    ...CONTEXT,
    initialUserMessage: 'string',
    sessionTitle: 'string',
    watchPaths: 'strings',
    reloadSkills: 'boolean',
  },
  UserPromptExpansion: { ...CONTEXT, suppressOriginalPrompt: 'boolean' },
  UserPromptSubmit: { ...CONTEXT, sessionTitle: 'string', suppressOriginalPrompt: 'boolean' },
  PreSkillShellCommand: { ...PERMISSION, updatedInput: 'object' },
  PreToolUse: { ...PERMISSION, ...CONTEXT, updatedInput: 'object' },
  PermissionRequest: { decision: 'object' },
  PermissionDenied: { retry: 'boolean' },
  Elicitation: ELICITATION,
  ElicitationResult: ELICITATION,
  PostToolUse: { ...CONTEXT, classifierContext: 'string', updatedToolOutput: 'any', updatedMCPToolOutput: 'any' },
  PostToolUseFailure: CONTEXT,
  PostToolBatch: CONTEXT,
  SubagentStart: CONTEXT,
  SubagentStop: CONTEXT,
  Stop: CONTEXT,
  Notification: CONTEXT,
  MessageDisplay: { displayContent: 'string' },
  CwdChanged: { watchPaths: 'strings' },
  FileChanged: { watchPaths: 'strings' },
  WorktreeCreate: { worktreePath: 'string' },
  PreModelSwitch: { ...PERMISSION, permissionDecision: ['allow', 'deny', 'ask'] },
  PostModelSwitch: CONTEXT,
};

/** The fields of a PermissionRequest's `decision`, by its `behavior`. */
export const BEHAVIOR_FIELDS: Record<'allow' | 'deny', FieldTypes> = {
  allow: { updatedInput: 'object', updatedPermissions: 'objects' },
  deny: { message: 'string', interrupt: 'boolean' },
};
