// A call as a hook's own client would send it.

import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import type { JsonObject } from '../../support/json.js';
import { escapeRegex } from '../../support/text.js';
import type { FoundHook } from '../hooks.js';

export interface Probe {
  /** `none` is for an event that is about neither a call nor a prompt. */
  tool: 'Bash' | 'Read' | 'Write' | 'Edit' | 'NotebookEdit' | 'prompt' | 'none';
  /** The command, the file's path or the prompt. */
  subject: string;
  /** What is written to the file. */
  content?: string;
  /** Given to the hook even if its matcher or its `if` leaves the call out. */
  isUnfiltered?: boolean;
  /** The command is also under the names that other clients have for it. */
  hasAllNames?: boolean;
  /** With `hasAllNames`: what the hook calls the tool. */
  toolName?: string;
}

export const bash = (subject: string): Probe => ({ tool: 'Bash', subject });

export const dialectOf = ({ usesDialect, client }: FoundHook) => (usesDialect ? RUNTIMES[client].dialect : undefined);

function inputOf({ tool, subject, content = 'two' }: Probe): JsonObject {
  if (tool === 'Bash') return { command: subject };
  if (tool === 'NotebookEdit') return { notebook_path: subject, new_source: content };
  if (tool === 'Edit') return { file_path: subject, old_string: 'one', new_string: content };
  return { file_path: subject, ...(tool === 'Write' && { content }) };
}

/** A rule for commands is tried on each command of a line. Any other rule is taken not to hold. */
function holds(rule: unknown, { tool, subject }: Probe): boolean {
  const pattern = /^Bash\((.*)\)$/s.exec(String(rule))?.[1];
  if (tool !== 'Bash' || pattern === undefined) return rule === tool;
  const [start = '', ending] = pattern.split(/([ :]\*)$/);
  const regex = new RegExp(`^${start.split('*').map(escapeRegex).join('.*')}${ending ? '( |$)' : '$'}`);
  return subject.split(/&&|[;|\n]/).some((command) => regex.test(command.trim()));
}

/** Undefined when the hook is not asked about such a call. */
export function payloadOf(hook: FoundHook, probe: Probe, project: string): JsonObject | undefined {
  const { event, matcher, origin } = hook;
  const { tool, subject } = probe;
  const client = hook.usesDialect ? hook.client : 'claude';
  const { sample, aliasPayload } = DIAGNOSTICS[client];
  if ((tool === 'prompt') !== (event === 'UserPromptSubmit')) return undefined;
  const isCall = tool !== 'prompt' && tool !== 'none';
  const fields: JsonObject = isCall ? { tool_input: inputOf(probe) } : tool === 'prompt' ? { prompt: subject } : {};
  const transcript = `${project}/.sample.jsonl`;
  const payload = sample({ event, subject: isCall ? tool : undefined, session: 'sample', project, transcript, fields });
  if (isCall && !isToolEvent(event)) {
    // A client's own event has the command or the path at the top.
    const key = tool === 'Bash' ? 'command' : 'file_path';
    if (!(key in payload) || 'tool_name' in payload || probe.content || (tool === 'Read') !== 'content' in payload)
      return undefined;
    payload[key] = subject;
  }
  const isMatched = dialectOf(hook)?.matches(matcher, event, payload) ?? (tool === 'prompt' || matches(matcher, tool));
  const isAsked = isMatched && (!hook.fields.if || holds(hook.fields.if, probe));
  if (!isAsked && !probe.isUnfiltered && tool !== 'none') return undefined;
  if (probe.hasAllNames) {
    const input = inputOf(probe);
    const names = { toolName: tool, tool_name: tool, tool_input: input, toolInput: input, input };
    const { toolName } = probe;
    return { ...input, ...names, ...payload, ...(toolName && { toolName, tool_name: toolName }) };
  }
  const isAlias = 'entry' in origin && Object.values(CLIENTS[client].eventAliases ?? {}).includes(origin.entry.event);
  return isAlias && aliasPayload ? aliasPayload(payload) : payload;
}
