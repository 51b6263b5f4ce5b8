import { asEvent } from '../../model/events.js';
import { canonicalReply } from '../canonical/reply.js';
import type { ClientRuntime } from '../types/runtime.js';

/** Cursor and Copilot also run the hooks in Claude Code's settings. Claude Code sends none of these fields. */
const FOREIGN_FIELDS = [
  'cursor_version',
  'conversation_id',
  'workspace_roots',
  'timestamp',
  'sessionId',
  'hookEventName',
  'toolName',
  'tool_result',
];

export const claudeRuntime: ClientRuntime = {
  shell: '/bin/sh',
  // A reload lands about 1.1 s after the write. With eight clients starting at once, 1.5 s was once too short.
  reloadMs: 2000,
  contextLimit: 10_000,
  speaksCanonical: true,
  capsStopBlocks: true,
  hasRepairPlugin: true,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  pidVariable: 'CLAUDE_PID',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  translate(event, payload) {
    const foreign = FOREIGN_FIELDS.some((name) => name in payload);
    return { event: asEvent(event), inputs: [payload], ...(foreign && { foreign }) };
  },
  reply: canonicalReply,
};
