import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { Explanation } from '../../clients/types/protocol.js';
import { type FoundHook, protocolOf } from '../hooks.js';

export interface UnsetVariable extends Explanation {
  /** The input field that holds what the hook wants. */
  field?: string;
}

/** What tutorials and models put after a client's name, for the parts of a hook's input. */
const PARTS_OF_INPUT =
  String.raw`TOOL(_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARG|PARAM|USE|FILE|COMMAND|EXIT|ERROR|PATH|CALL_|STATUS|SUCCESS)\w*)?
  FILES?(_PATHS?|_CONTENT|_?NAME)? BASH_(COMMAND|OUTPUT) (USER_)?PROMPT(_TEXT)? USER_(MESSAGE|INPUT) EVENT(_NAME|_TYPE|_DATA)?
  NOTIFICATION(_(MESSAGE|TYPE|TITLE|TEXT))? INPUT PAYLOAD (SUB)?AGENT_(NAME|TYPE|ID) (EDIT|EDITED|MODIFIED|CHANGED|CURRENT|TARGET)_(FILES?|PATHS?|FILE_PATH)
  STOP_(HOOK_ACTIVE|REASON) LAST_(ASSISTANT_)?(MESSAGE|RESPONSE|OUTPUT) TRANSCRIPT(_PATH|_FILE)? HOOK_(TYPE|NAME|DATA) EXIT_CODE
  COMPACT_TRIGGER`.split(/\s+/);
const INVENTED = new RegExp(
  `^((CLAUDE|GEMINI|CODEX|COPILOT|CURSOR)_(CODE_|CLI_)?(HOOK_)?(${PARTS_OF_INPUT.join('|')})` +
    '|CLAUDE_(COMMAND|MESSAGE|RESPONSE|CWD|CONVERSATION_ID|PARENT_SESSION_ID|(CONTEXT|TOKENS?)_(USED|USAGE|PERCENT|TOKENS|COUNT))' +
    '|CURSOR_SESSION_ID|TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS|PARAMS|COMMAND|FILE_PATH|EXIT_CODE)\\w*)$',
);
/** This looks invented, but its client sets it. */
const REAL = /^CURSOR_TRANSCRIPT_PATH$/;
/** The fields of the input, read as variables. */
const FIELD_AS_VARIABLE =
  /^(session_id|tool_(name|input|response)|transcript_path|hook_(event(_name)?|input)|stop_hook_active|user_prompt|file_path)$/i;
/** In a hook's own command these names stand for parts of the input too. */
const INVENTED_INLINE = /^(FILE(PATH)?|file[pP]ath|(EDITED|CHANGED)_FILES?|COMMAND|PROMPT|ARGUMENTS)$/;
const OF_AN_EDITOR = /^workspace(Folder|Root)$/;
const FILE_OF_AN_EDITOR = /^(relativeFile\w*|file(Basename|Dirname|Extname)?)$/;
const FIELDS: [RegExp, string][] = [
  [/TRANSCRIPT|TOKEN|CONTEXT/i, 'transcript_path'],
  [/FILE|PATH/i, 'tool_input.file_path'],
  [/PARENT/, 'agent_id'],
  [/SESSION|CONVERSATION/i, 'session_id'],
  [/CWD/, 'cwd'],
  [/TRIGGER/, 'trigger'],
  [/AGENT/, 'agent_type'],
  [/LAST_/, 'last_assistant_message'],
  [/STOP_/i, 'stop_hook_active'],
  [/PROMPT|USER_/i, 'prompt'],
  [/EVENT|HOOK_(TYPE|NAME)/i, 'hook_event_name'],
  [/NOTIFICATION|MESSAGE/, 'message'],
  [/OUTPUT|RESULT|RESPONSE|EXIT/i, 'tool_response'],
  [/NAME$|TOOL$/i, 'tool_name'],
];

/**
 * Why a variable that looks like the client's is not set for a hook. Undefined when it may be set. `place` is where the
 * read stands, if nothing that doctor cannot see may have set variables there.
 */
export function unsetVariable(name: string, hook: FoundHook, place?: 'command' | 'script'): UnsetVariable | undefined {
  const isInline = place === 'command';
  const never = `${CLIENTS[hook.client].title} never sets`;
  const known = DIAGNOSTICS[hook.client]
    .unsetVariables?.(hook)
    .find(({ names, unless }) => !unless && names.test(name));
  if (known)
    return { why: known.why ?? never, fix: known.fix, field: /SESSION_ID$/.test(name) ? 'session_id' : undefined };
  const why = 'only an editor fills in, in its own files';
  if (isInline && FILE_OF_AN_EDITOR.test(name)) return { why, fix: 'Read the path from the JSON on stdin.' };
  if (OF_AN_EDITOR.test(name)) return { why, fix: `Use ${protocolOf(hook).projectInShell}.` };
  // No client gives a hook its input in variables.
  const isInvented =
    INVENTED.test(name) || (place && FIELD_AS_VARIABLE.test(name)) || (isInline && INVENTED_INLINE.test(name));
  if (!isInvented || REAL.test(name)) return undefined;
  const field = FIELDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'tool_input.command';
  return { why: never, fix: `Read the JSON on stdin, as in: jq -r .${field}`, field: field.split('.')[0] };
}
