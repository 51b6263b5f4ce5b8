// What a hook's payload leaves out, and Copilot writes to the session's record.

import { textField } from '../../model/verdict.js';
import { sleep } from '../../support/deadline.js';
import { listFolder, readTail, statOf } from '../../support/files.js';
import { isObject, type Json, type JsonObject, sameValue, toList, tryParseJson, valueAt } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { isInside, safeName } from '../../support/paths.js';
import { chosenFolder } from '../common/user-folder.js';
import type { UserFolder } from '../types/runtime.js';

export const USER_FOLDER: UserFolder = { name: '.copilot', variable: 'COPILOT_HOME' };

const TAIL_BYTES = [64 * 1024, 4 * 1024 * 1024];
/** A session with a running subagent is among the most recently written. */
const RECENT_SESSIONS = 10;
/** Copilot writes its record about 100 ms late, so a hook can start before the line that it needs is there. */
const WAIT_MS = 1500;
const POLL_MS = 20;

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
    // Each caller handles a record that cannot be read.
  }
  return undefined;
}

async function eventually<T>(find: () => T | undefined): Promise<T | undefined> {
  for (let waited = 0; waited < WAIT_MS; waited += POLL_MS) {
    const found = find();
    if (found !== undefined) return found;
    await sleep(POLL_MS);
  }
  return find();
}

/** A session has its folder from the start. */
const hasSessionFolder = (transcript: string) =>
  isInside(sessionsFolder(), transcript) && Boolean(statOf(dirname(transcript)));

const awaitLine = async (transcript: string, text: string) =>
  hasSessionFolder(transcript) ? eventually(() => lastLineWith(transcript, text)) : undefined;

function sessionWithAgent(agent: string): string | undefined {
  return listFolder(sessionsFolder())
    .map((id) => ({ id, writtenAt: statOf(transcriptOf(id))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .slice(0, RECENT_SESSIONS)
    .find(({ id }) => lastLineWith(transcriptOf(id), `"agentId":${JSON.stringify(agent)}`))?.id;
}

/** The user's session. A subagent's calls have an id of their own, and name only the agent that started it. */
export async function rootSession(payload: JsonObject): Promise<string | undefined> {
  const parent = textField(payload, 'parent_agent_id');
  if (!parent) return textField(payload, 'session_id');
  if (hasSessionFolder(transcriptOf(parent)) || !statOf(sessionsFolder())) return parent;
  return (await eventually(() => sessionWithAgent(parent))) ?? parent;
}

/** The model's last message before the Stop at `timestamp`. The record of that event's hooks follows the message. */
export async function lastAnswer(transcript: string, timestamp: string): Promise<string | undefined> {
  if (!(await awaitLine(transcript, `"timestamp":${Date.parse(timestamp)}`))) return undefined;
  const message = tryParseJson(lastLineWith(transcript, '{"type":"assistant.message"') ?? '');
  const content = valueAt(message, ['data', 'content']);
  return typeof content === 'string' ? content : undefined;
}

/** The other calls in the same message as the call with these arguments, while their hooks are running. */
export async function siblingCalls(transcript: string, args: Json | undefined): Promise<JsonObject[]> {
  const find = () => {
    // Once the hooks of a message have ended, this is the line of their end, which lists no calls.
    const line = tryParseJson(lastLineWith(transcript, '"hookType":"preToolUse"') ?? '');
    const calls = toList(valueAt(line, ['data', 'input', 'toolCalls'])).filter(isObject);
    const own = calls.findIndex((call) => sameValue(call.args, args));
    return own < 0 ? undefined : calls.toSpliced(own, 1);
  };
  return (hasSessionFolder(transcript) && (await eventually(find))) || [];
}

/** Claude Code's name for a server's tool. */
export const mcpName = (server: string, tool: string) => `mcp__${server.replace(/[^\w-]/g, '_')}__${tool}`;

/** From the record of a call's start. Undefined when the tool is not a server's. */
export function recordedMcpName({ mcpServerName: server, mcpToolName: tool }: JsonObject): string | undefined {
  return typeof server === 'string' && typeof tool === 'string' ? mcpName(server, tool) : undefined;
}

/**
 * Copilot joins server and tool with a dash, which either name may contain too. If the record does not say, every split
 * counts.
 */
export async function mcpNames(name: string, transcript = ''): Promise<string[]> {
  const readings = [...name.matchAll(/-/g)].map(({ index }) => mcpName(name.slice(0, index), name.slice(index + 1)));
  if (readings.length < 2) return readings;
  const line = await awaitLine(transcript, `"toolName":${JSON.stringify(name)},"arguments"`);
  const start = valueAt(tryParseJson(line ?? ''), ['data']);
  const recorded = isObject(start) && recordedMcpName(start);
  return recorded ? [recorded] : readings;
}
