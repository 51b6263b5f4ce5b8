// Reads hook records from Claude Code's transcripts. A hook that succeeds silently leaves no line, except on Stop, so
// the events are inferred from the calls and prompts.

import { asEvent, type EventName } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { textField } from '../../model/verdict.js';
import { listFolder } from '../../support/files.js';
import { isObject, type JsonObject, toList, valueAt } from '../../support/json.js';
import { dirname } from '../../support/path.js';
import { shortHash } from '../../support/paths.js';
import { timeOf } from '../common/history.js';
import { resultText } from '../common/translate.js';
import type { EntrySite, HookRecord, HookRecords } from '../types/hook-records.js';
import { isRefusal, projectFolders, projectsFolder, promptsIn, subagentsOf } from './history.js';
import { blockedRuns, compactionRuns, runsInAttachment, silentRuns } from './recorded-runs.js';

type Memory = {
  cwd?: string;
  /** The calls that have no result yet, and the latest that have. */
  calls?: { id: string; tool: string; time: number; isDone?: boolean }[];
  /** The Stop that is under way: when it began, and a hash of each label that has a record already. */
  stop?: { time: number; labels: string[] };
};

const CALLS_KEPT = 4;
/** More calls than any one message has. */
const MOST_CALLS = 100;
const STOP_FEEDBACK = /^(?:Subagent)?Stop hook feedback:\n(\[.*)$/s;
const PROMPT_BLOCKED = /^UserPromptSubmit operation blocked by hook:\n(.*?)(?:\n\nOriginal prompt:.*)?$/s;

const occurred = (event: EventName, time: number, subject?: string): HookRecord => ({
  kind: 'event',
  event,
  time,
  subject,
});

function beginning(line: JsonObject, cwd: string, time: number): HookRecord[] {
  // A fork may begin with a copy of a compaction.
  if (line.isSidechain || line.subtype === 'compact_boundary') return [{ kind: 'folder', cwd }];
  const named = /^SessionStart:(.+)/.exec(String(valueAt(line, ['attachment', 'hookName'])))?.[1];
  const isCleared = /^<(local-command-caveat|command-name>\/clear)/.test(String(valueAt(line, ['message', 'content'])));
  return [{ kind: 'folder', cwd }, occurred('SessionStart', time, named ?? (isCleared ? 'clear' : 'startup'))];
}

function noteOnStop(records: HookRecord[], memory: Memory): HookRecord[] {
  for (const record of records) {
    if (record.kind !== 'run' || record.event !== 'Stop' || record.clues.kind === 'async') continue;
    memory.stop ??= { time: record.time, labels: [] };
    memory.stop.labels.push(shortHash(record.clues.label ?? record.clues.hook ?? ''));
  }
  return records;
}

function inAttachment(attachment: JsonObject, time: number, memory: Memory): HookRecord[] {
  if (attachment.type === 'deferred_tools_delta')
    return [{ kind: 'tools', names: toList(attachment.addedNames).map(String) }];
  if (typeof attachment.hookEvent !== 'string') return [];
  const call = memory.calls?.find(({ id }) => id === attachment.toolUseID);
  return noteOnStop(runsInAttachment(attachment, time, call?.time), memory);
}

/** The summary lists every hook of a Stop. A hook that blocked, or is async, has no time there. */
function inStopSummary(line: JsonObject, time: number, memory: Memory): HookRecord[] {
  const { time: began = time, labels = [] } = memory.stop ?? {};
  memory.stop = undefined;
  const runs = toList(line.hookInfos)
    .filter(isObject)
    .flatMap(({ command, durationMs: ms }) =>
      typeof command === 'string' && typeof ms === 'number' ? silentRuns({ time, event: 'Stop' }, command, ms) : [],
    );
  return [
    occurred('Stop', began),
    ...runs.filter(({ clues }) => !labels.includes(shortHash(clues.label ?? clues.hook ?? ''))),
  ];
}

function inSystemLine(line: JsonObject, time: number, memory: Memory): HookRecord[] {
  if (line.subtype === 'stop_hook_summary') return inStopSummary(line, time, memory);
  if (line.subtype === 'compact_boundary') return [occurred('SessionStart', time, 'compact')];
  const [, reason] = PROMPT_BLOCKED.exec(textField(line, 'content') ?? '') ?? [];
  return reason === undefined ? [] : blockedRuns({ time, event: 'UserPromptSubmit' }, reason);
}

function inResult(line: JsonObject, block: JsonObject, time: number, memory: Memory): HookRecord[] {
  const calls = memory.calls ?? [];
  const call = calls.find(({ id, isDone }) => id === block.tool_use_id && !isDone);
  const error = block.is_error === true ? resultText(block.content ?? '') : undefined;
  const [, subject, reason] = /^PreToolUse:(\S+) hook error: (.*)$/s.exec(error ?? '') ?? [];
  const at = { time, event: asEvent('PreToolUse'), subject, call: textField(block, 'tool_use_id') };
  const denials = reason === undefined ? [] : blockedRuns(at, reason);
  if (!call) return denials;
  call.isDone = true;
  while (calls.length > CALLS_KEPT && calls[0]?.isDone) calls.shift();
  // Drop the oldest call, so that calls that never got a result do not pile up.
  if (calls.length > MOST_CALLS) calls.shift();
  // The client refuses a call with bad input before any hook sees it.
  if (error?.startsWith('<tool_use_error>')) return [];
  const ending = error === undefined ? 'PostToolUse' : isRefusal(line, error) ? undefined : 'PostToolUseFailure';
  return [
    occurred('PreToolUse', call.time, call.tool),
    ...(ending ? [occurred(ending, call.time, call.tool)] : []),
    ...(calls.at(-1)?.isDone ? [occurred('PostToolBatch', call.time)] : []),
    ...denials,
  ];
}

function inUserLine(line: JsonObject, blocks: JsonObject[], time: number, memory: Memory): HookRecord[] {
  const content = valueAt(line, ['message', 'content']);
  const text = typeof content === 'string' ? content : '';
  // After a JSON block the feedback names no command, and an attachment does.
  const [, feedback] = (line.isMeta && STOP_FEEDBACK.exec(text)) || [];
  if (feedback)
    return noteOnStop(blockedRuns({ time, event: line.isSidechain ? 'SubagentStop' : 'Stop' }, feedback), memory);
  if (text.startsWith('<local-command-stdout>')) return compactionRuns(text, time);
  if (line.isSidechain && line.parentUuid === null) return [occurred('SubagentStart', time)];
  // The client's own commands, such as /model, reach no hook.
  if (!text.startsWith('<command-name>') && promptsIn(line, blocks).length > 0)
    return [occurred('UserPromptSubmit', time)];
  return blocks.flatMap((block) => (block.type === 'tool_result' ? inResult(line, block, time, memory) : []));
}

function inAssistantLine(line: JsonObject, blocks: JsonObject[], time: number, memory: Memory): HookRecord[] {
  for (const { type, id, name } of blocks) {
    if (type !== 'tool_use' || typeof id !== 'string' || typeof name !== 'string') continue;
    memory.calls ??= [];
    memory.calls.push({ id, tool: name === 'Task' ? 'Agent' : name, time });
  }
  const endsTurn =
    valueAt(line, ['message', 'stop_reason']) === 'end_turn' && blocks.some(({ type }) => type === 'text');
  return line.isSidechain && endsTurn ? [occurred('SubagentStop', time)] : [];
}

function recordsIn(line: JsonObject, time: number, memory: Memory): HookRecord[] {
  if (isObject(line.attachment)) return inAttachment(line.attachment, time, memory);
  if (line.type === 'system') return inSystemLine(line, time, memory);
  const blocks = toList(valueAt(line, ['message', 'content'])).filter(isObject);
  if (line.type === 'user') return inUserLine(line, blocks, time, memory);
  return line.type === 'assistant' ? inAssistantLine(line, blocks, time, memory) : [];
}

function read(line: JsonObject, memory: Memory): HookRecord[] {
  const time = timeOf(line.timestamp);
  const cwd = textField(line, 'cwd');
  if (!time) return [];
  if (!cwd || cwd === memory.cwd) return recordsIn(line, time, memory);
  const move: HookRecord[] = memory.cwd ? [{ kind: 'folder', cwd }] : beginning(line, cwd, time);
  memory.cwd = cwd;
  return [...move, ...recordsIn(line, time, memory)];
}

/** In a block's reason, a plugin's folder is filled in. */
function labelsOf({ command, args, statusMessage, prompt, url }: JsonObject, { plugin }: EntrySite): string[] {
  const line = typeof command === 'string' ? [command, ...toList(args)].join(' ') : undefined;
  const filled = plugin && line?.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => plugin.root);
  return [line, filled, statusMessage, prompt, url].filter((label) => typeof label === 'string');
}

export const claudeRecords: HookRecords = {
  home: projectsFolder,
  folders: projectFolders,
  sessionsIn: (folder) =>
    listFolder(folder).flatMap((name) =>
      name.endsWith('.jsonl') ? { id: name.slice(0, -'.jsonl'.length), path: `${folder}/${name}` } : [],
    ),
  folderOf: (transcript) => (dirname(dirname(transcript)) === projectsFolder() ? dirname(transcript) : undefined),
  checkoutOf: (folder) => folder.replace(/\/\.claude\/worktrees\/[^/]+$/, ''),
  subagentsOf,
  events:
    'SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PostToolBatch SubagentStart SubagentStop Stop'
      .split(' ')
      .map(asEvent),
  read,
  takes: (matcher, _event, subject) => matches(matcher, subject),
  labelsOf,
};
