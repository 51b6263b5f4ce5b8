// What a hook's payload leaves out, and Copilot writes to the session's record before it calls the hook.

import { join } from 'node:path';
import { textField } from '../../model/verdict.js';
import { isFile, listFolder, readTail, statOf } from '../../support/files.js';
import { isObject, type JsonObject, tryParseJson, valueAt } from '../../support/json.js';
import { safeName } from '../../support/paths.js';
import { chosenFolder } from '../shared/user-folder.js';
import type { UserFolder } from '../types/runtime.js';

export const USER_FOLDER: UserFolder = { name: '.copilot', variable: 'COPILOT_HOME' };

const TAIL_BYTES = [64 * 1024, 4 * 1024 * 1024];
/** A session with a subagent at work is among the last to have been written. */
const RECENT_SESSIONS = 10;

export const sessionsFolder = () => join(chosenFolder(USER_FOLDER), 'session-state');

export const transcriptOf = (session: string) => join(sessionsFolder(), safeName(session), 'events.jsonl');

/** The newest line that has this text. */
function lastLineWith(transcript: string, text: string): string | undefined {
  try {
    for (const bytes of TAIL_BYTES) {
      const lines = readTail(transcript, bytes).split('\n');
      const line = lines.findLast((candidate) => candidate.includes(text));
      if (line) return line;
    }
  } catch {
    // Each caller has an answer for a record that cannot be read.
  }
  return undefined;
}

/** The user's session. A subagent's calls have an id of their own, and name only the agent that started it. */
export function rootSession(payload: JsonObject): string | undefined {
  const parent = textField(payload, 'parent_agent_id');
  if (!parent || isFile(transcriptOf(parent))) return parent ?? textField(payload, 'session_id');
  const recent = listFolder(sessionsFolder())
    .map((id) => ({ id, writtenAt: statOf(transcriptOf(id))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .slice(0, RECENT_SESSIONS);
  return recent.find(({ id }) => lastLineWith(transcriptOf(id), `"agentId":${JSON.stringify(parent)}`))?.id ?? parent;
}

/** What the model said last. */
export function lastAnswer(transcript: string): string | undefined {
  const content = valueAt(tryParseJson(lastLineWith(transcript, '{"type":"assistant.message"') ?? ''), [
    'data',
    'content',
  ]);
  return typeof content === 'string' ? content : undefined;
}

/** Claude Code's name for a server's tool. */
export const mcpName = (server: string, tool: string) => `mcp__${server.replace(/[^\w-]/g, '_')}__${tool}`;

/** From the record of a call's start. Undefined when the tool is not a server's. */
export function recordedMcpName({ mcpServerName: server, mcpToolName: tool }: JsonObject): string | undefined {
  return typeof server === 'string' && typeof tool === 'string' ? mcpName(server, tool) : undefined;
}

/** Copilot joins server and tool with a dash, which either may have too. Where the record does not tell, each reading counts. */
export function mcpNames(name: string, transcript: string | undefined): string[] {
  const line = transcript && lastLineWith(transcript, `"toolName":${JSON.stringify(name)},"arguments"`);
  const start = valueAt(tryParseJson(line ?? ''), ['data']);
  const recorded = isObject(start) && recordedMcpName(start);
  if (recorded) return [recorded];
  return [...name.matchAll(/-/g)].map(({ index }) => mcpName(name.slice(0, index), name.slice(index + 1)));
}
