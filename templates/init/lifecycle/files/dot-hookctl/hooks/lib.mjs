// What the scripts beside this file share.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** The event, as the client sent it. */
export const input = JSON.parse(await text(process.stdin));
export const turn = input.prompt_id ?? input.turn_id;
// Not every client sets the variable, and where hookctl is not installed nothing makes up for that.
export const project = process.env.CLAUDE_PROJECT_DIR ?? join(import.meta.dirname, '..', '..');

// A case or a replay is no real session, so its logs go into the folder that hookctl deletes afterwards.
export const allLogs = join(process.env.HOOKCTL_SCRATCH ?? join(project, '.hookctl'), 'logs');
const logs = join(allLogs, String(input.session_id).replace(/^\.|[^\w.-]/g, '_'));

/** The records of a JSON Lines file. A line that is still being written is left out. */
function readLines(path) {
  const lines = path && existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** Marks what a run under `hookctl test` writes, so that no other run counts it. */
const trial = process.env.HOOKCTL_TEST ? process.pid : undefined;

export function readLog(name) {
  return readLines(join(logs, `${name}.jsonl`)).filter((record) => !record.trial || record.trial === trial);
}

/** Adds a record to one of this session's logs. Commands can hold secrets, so only you may read them. */
export function log(name, record) {
  mkdirSync(logs, { recursive: true, mode: 0o700 });
  const line = JSON.stringify({ time: new Date().toISOString(), trial, ...record });
  appendFileSync(join(logs, `${name}.jsonl`), `${line}\n`, { mode: 0o600 });
}

export const tellUser = (systemMessage) => console.log(JSON.stringify({ systemMessage }));

export function reply(fields) {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: input.hook_event_name, ...fields } }));
}

/** A transcript's lines. The client may write the last message a moment after it has called the hook. */
export async function readTranscript(path) {
  const ending = input.last_assistant_message?.trim() ?? '';
  for (let tries = 0; ; tries++) {
    const lines = readLines(path);
    const said = lines
      .findLast(({ type }) => type === 'assistant')
      ?.message.content?.at(-1)
      ?.text?.trim();
    if (!ending || lines.length === 0 || (said && ending.endsWith(said)) || tries === 10) return lines;
    await sleep(50);
  }
}

/** Adds up token usage. Each block of a message has a line of its own that repeats it, so it counts once an id. */
export function usageOf(lines, counted = []) {
  const fresh = lines.filter(({ type, message }) => type === 'assistant' && !counted.includes(message.id));
  const byId = new Map(fresh.map(({ message }) => [message.id, message.usage]));
  const sum = (field) => [...byId.values()].reduce((total, usage) => total + (usage?.[field] ?? 0), 0);
  return {
    input: sum('input_tokens'),
    output: sum('output_tokens'),
    cacheRead: sum('cache_read_input_tokens'),
    cacheWrite: sum('cache_creation_input_tokens'),
    messages: [...byId.keys()],
  };
}
