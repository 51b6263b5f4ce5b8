import type { Scope } from '../../model/plan.js';
import { readTail, statOf } from '../../support/files.js';
import { isObject, type JsonObject, toList, tryParseJson, valueAt } from '../../support/json.js';
import { belongs, transcriptsIn } from '../common/history.js';
import type { RecordedCall } from '../types/diagnostics.js';
import { projectFolders, subagentsOf } from './history.js';

// The format is the client's own and may change, so whatever is not understood is passed over.

const TRANSCRIPTS_READ = 12;
const TAIL_BYTES = 1024 * 1024;

function transcriptsOf(scope: Scope): string[] {
  return projectFolders(scope)
    .flatMap((folder) => transcriptsIn(folder))
    .flatMap((path) => [path, ...subagentsOf(path)]);
}

function callsIn(text: string, scope: Scope): RecordedCall[] {
  const entries = text.split('\n').map(tryParseJson).filter(isObject);
  const first = entries.find(({ cwd, timestamp }) => cwd && timestamp);
  if (!first || !belongs(scope, first.cwd)) return [];
  const blocksOf = (entry: JsonObject) => toList(valueAt(entry, ['message', 'content'])).filter(isObject);
  const results = new Map(entries.flatMap(blocksOf).map((block) => [block.tool_use_id, block]));
  return entries.flatMap((entry) =>
    blocksOf(entry).flatMap(({ type, id, name }) => {
      const result = type === 'tool_use' && id ? results.get(id) : undefined;
      // The client refuses a call with bad input before any hook sees it.
      if (!result || typeof name !== 'string' || String(result.content).startsWith('<tool_use_error>')) return [];
      return {
        tool: name === 'Task' ? 'Agent' : name,
        time: Date.parse(String(entry.timestamp)),
        sessionStart: Date.parse(String(first.timestamp)),
        succeeded: result.is_error !== true,
      };
    }),
  );
}

export function toolCalls(scope: Scope, since: number): RecordedCall[] {
  return transcriptsOf(scope)
    .flatMap((path) => {
      const stat = statOf(path);
      return stat?.isFile() && stat.mtimeMs > since ? { path, stat } : [];
    })
    .sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs)
    .slice(0, TRANSCRIPTS_READ)
    .flatMap(({ path }) => callsIn(readTail(path, TAIL_BYTES), scope))
    .filter(({ time }) => time > since);
}
