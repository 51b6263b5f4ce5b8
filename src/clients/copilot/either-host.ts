// VS Code runs the CLI's hook files too, under either name of an event. Nothing in a file says which of the two it is for.

import type { EventName } from '../../model/events.js';
import type { FieldTypes } from '../common/fields.js';
import { fieldLists, fieldsOf } from '../common/input-fields.js';
import type { HookProtocol, OtherHost } from '../types/protocol.js';

const COMMON_FIELDS = 'timestamp cwd session_id hook_event_name transcript_path'.split(' ');
const CALL = 'tool_name tool_input tool_use_id';
/** VS Code has no other events. */
const EVENT_FIELDS = fieldLists({
  SessionStart: 'source',
  UserPromptSubmit: 'prompt',
  PreToolUse: CALL,
  PostToolUse: `${CALL} tool_response`,
  SubagentStart: 'agent_id agent_type',
  SubagentStop: 'agent_id agent_type stop_hook_active',
  PreCompact: 'trigger',
  Stop: 'stop_hook_active',
});
/** It runs every entry whatever the matcher, so a hook may get the input of any tool. */
const TOOL_FIELDS =
  'command explanation isBackground filePath dirPath files content code oldString newString replacements input query urls';

const CONTEXT: FieldTypes = { additionalContext: 'string' };
const BLOCK: FieldTypes = { decision: ['block', 'allow'], reason: 'string' };
const TOP_FIELDS: FieldTypes = { continue: 'boolean', stopReason: 'string', systemMessage: 'string' };
const SPECIFIC_FIELDS: Readonly<Record<string, FieldTypes>> = {
  SessionStart: CONTEXT,
  UserPromptSubmit: CONTEXT,
  PostToolUse: CONTEXT,
  SubagentStart: CONTEXT,
  SubagentStop: BLOCK,
  Stop: BLOCK,
};

const hasToolField = (field: string) => TOOL_FIELDS.split(' ').includes(field);

function widen(cli: HookProtocol, event: EventName): HookProtocol {
  const blocksOnFailure = cli.exitBlocksOn?.includes(event);
  return {
    ...cli,
    inputFields: (name, written) => [
      ...new Set([...cli.inputFields(name, written), ...COMMON_FIELDS, ...(fieldsOf(EVENT_FIELDS, name) ?? [])]),
    ],
    hasToolField,
    replyFields(name) {
      const { top, specific } = cli.replyFields(name);
      return { top: { ...TOP_FIELDS, ...top }, specific: { ...SPECIFIC_FIELDS[name], ...specific } };
    },
    blocksWith: (code) => (blocksOnFailure ? cli.blocksWith(code) : code === 2),
    exitBlocksOn: undefined,
    readsStderrAfter: 2,
  };
}

export const vsCodeHost: OtherHost = {
  title: 'VS Code',
  // Its manual has other names, such as `runTerminalCommand`, which neither program sends.
  shellTool: 'run_in_terminal',
  runs: ({ event, entryFile }) =>
    fieldsOf(EVENT_FIELDS, event) !== undefined && !/\/(settings(\.local)?|config)\.json$/.test(entryFile),
  widen,
};
