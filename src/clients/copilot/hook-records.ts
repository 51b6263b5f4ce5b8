// Reads hook records from Copilot CLI's events: one start and one end for all the hooks of an event. If several hooks
// fail, the end names only the last one's file, and no command.

import { asEvent, type EventName, isToolEvent } from '../../model/events.js';
import { textField } from '../../model/verdict.js';
import { listFolder } from '../../support/files.js';
import { isObject, type JsonObject, toList, valueAt } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { timeOf } from '../common/history.js';
import type { ClientRun, EntrySite, HookRecord, HookRecords } from '../types/hook-records.js';
import { fitsTool } from './matcher.js';
import { CAMEL_CASE_EVENTS, eventOf } from './payload.js';
import { sessionsFolder, transcriptOf } from './transcript.js';

type RecordedCall = { id?: string; tool?: string };
/** The events whose hooks are running, by Copilot's id. */
type Memory = { open?: Record<string, { time: number; calls: RecordedCall[] }> };

const DENIAL = /^Denied by preToolUse hook: (.*)$/s;

function callsIn(input: JsonObject): RecordedCall[] {
  const asked = toList(input.toolCalls).filter(isObject);
  if (asked.length === 0) return [{ tool: textField(input, 'toolName') }];
  return asked.map((call) => ({ id: textField(call, 'id'), tool: textField(call, 'name') }));
}

function failureOf(error: JsonObject): Pick<ClientRun, 'clues' | 'outcome' | 'error' | 'stderr'> {
  const message = textField(error, 'message') ?? '';
  const clues = { source: textField(error, 'source') };
  const [, code, stderr] = /failed with code (\d+)(?:\nStderr: (.*))?/s.exec(message) ?? [];
  if (code) return { clues, outcome: 'failed', error: `it exited with code ${code}`, stderr };
  if (/timed out/.test(message)) return { clues, outcome: 'timeout', error: 'it timed out' };
  return { clues, outcome: 'failed', error: 'it ended with an error', stderr: message };
}

function ending(event: EventName, data: JsonObject, time: number, memory: Memory): HookRecord[] {
  const { [String(data.hookInvocationId)]: start = { time, calls: [] }, ...open } = memory.open ?? {};
  memory.open = open;
  const output = isObject(data.output) ? data.output : {};
  const at = ({ id, tool }: RecordedCall) => ({ event, subject: isToolEvent(event) ? tool : undefined, call: id });
  const events = start.calls.map((call): HookRecord => ({ kind: 'event', time: start.time, ...at(call) }));
  const run = (call: RecordedCall) => ({ kind: 'run' as const, time, ...at(call), clues: {} });
  const [first = {}, ...others] = start.calls;
  const ms = others.length === 0 ? time - start.time : undefined;
  if (isObject(data.error)) {
    const refused = start.calls.find(({ id = '' }) => /hook errored/.test(textField(output, id) ?? ''));
    const denial = refused && { ruling: 'deny' as const, reason: textField(output, refused.id ?? '') };
    return [...events, { ...run(refused ?? (ms === undefined ? {} : first)), ...failureOf(data.error), ...denial }];
  }
  const blocks = start.calls.flatMap((call): HookRecord[] => {
    const reason =
      output.decision === 'block'
        ? textField(output, 'reason')
        : DENIAL.exec(textField(output, call.id ?? '') ?? '')?.[1];
    return reason === undefined ? [] : [{ ...run(call), outcome: 'blocked', ruling: 'deny', reason }];
  });
  return [
    ...events,
    ...(blocks.length > 0 || ms === undefined ? blocks : [{ ...run(first), outcome: 'ok' as const, ms }]),
  ];
}

function read(line: JsonObject, memory: Memory): HookRecord[] {
  const data = isObject(line.data) ? line.data : {};
  const time = timeOf(line.timestamp);
  const cwd = line.type === 'session.start' && valueAt(data, ['context', 'cwd']);
  if (typeof cwd === 'string') return [{ kind: 'folder', cwd }];
  if (line.type === 'hook.start' && isObject(data.input))
    memory.open = { ...memory.open, [String(data.hookInvocationId)]: { time, calls: callsIn(data.input) } };
  return line.type === 'hook.end' ? ending(eventOf(String(data.hookType)), data, time, memory) : [];
}

/** A file of hooks is named by its path, and a settings file by its scope. */
function isFrom(source: string, { file, scope, plugin }: EntrySite): boolean {
  if (plugin) return source.includes(plugin.name.replace(/@.*/, '')) || file.endsWith(source);
  if (!source.endsWith(' settings')) return file.endsWith(source.replace(/^~/, homeFolder));
  return /^(settings|config)\./.test(basename(file)) && source.startsWith('repo') === (scope === 'project');
}

export const copilotRecords: HookRecords = {
  home: sessionsFolder,
  folders: () => [sessionsFolder()],
  sessionsIn: (folder) => listFolder(folder).map((id) => ({ id, path: transcriptOf(id) })),
  folderOf: (transcript) => (isInside(sessionsFolder(), transcript) ? sessionsFolder() : undefined),
  subagentsOf: () => [],
  events: Object.keys(CAMEL_CASE_EVENTS).map(asEvent),
  read,
  takes: (matcher, event, subject) => event === 'PostToolUseFailure' || fitsTool(matcher, subject),
  isFrom,
};
