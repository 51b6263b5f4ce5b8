// What the end of a transcript says of a session that may still be running.

import { textField } from '../../model/verdict.js';
import { isFile, readTail } from '../../support/files.js';
import { isObject, type JsonObject, toList, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';

const RECENT_BYTES = 4 * 1024 * 1024;

function recentLines(file: string, holding: string): JsonObject[] {
  const lines = isFile(file) ? readTail(file, RECENT_BYTES).split('\n') : [];
  return lines
    .filter((line) => line.includes(holding))
    .map(tryParseJson)
    .filter(isObject);
}

export function wasRefused(input: JsonObject, callId: string, agent?: string): boolean {
  const main = textField(input, 'transcript_path') ?? '';
  const file = agent ? join(main.replace(/\.jsonl$/, ''), 'subagents', `agent-${agent}.jsonl`) : main;
  return recentLines(file, callId)
    .flatMap((line) => toList(valueAt(line, ['message', 'content'])))
    .some((block) => isObject(block) && block.tool_use_id === callId && block.is_error === true);
}

export function sessionName(transcript: string): string | undefined {
  const line = recentLines(transcript, '"custom-title"').findLast(({ type }) => type === 'custom-title');
  return line && textField(line, 'customTitle');
}
