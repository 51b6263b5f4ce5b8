import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { Explanation } from '../../clients/types/protocol.js';
import { type FoundHook, protocolOf } from '../hooks.js';

export interface UnsetVariable extends Explanation {
  /** The input field that holds what the hook wants. */
  field?: string;
}

/** Names that tutorials made up for the parts of a hook's input. */
const INVENTED =
  /^((CLAUDE|GEMINI|CODEX|COPILOT|CURSOR)_(CODE_|CLI_)?(HOOK_)?(TOOL(_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARG|PARAM|USE|FILE|COMMAND|EXIT)\w*)?|FILES?(_PATHS?)?|BASH_COMMAND|(USER_)?PROMPT|EVENT(_NAME|_TYPE)?|NOTIFICATION(_\w+)?|INPUT|PAYLOAD|(SUB)?AGENT_(NAME|TYPE|ID)|(EDITED|MODIFIED|CHANGED)_FILES?|STOP_\w+|LAST_(MESSAGE|RESPONSE)|TRANSCRIPT(_PATH)?)|CLAUDE_COMMAND|TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS)\w*)$/;
/** In a hook's own command, where nothing else can have set them, these names stand for parts of the input too. */
const INVENTED_INLINE = /^(FILE(_?PATH)?|file_?[pP]ath|(EDITED|CHANGED)_FILES?|COMMAND|PROMPT|ARGUMENTS)$/;
const OF_AN_EDITOR = /^workspace(Folder|Root)$/;
const FILE_OF_AN_EDITOR = /^(relativeFile\w*|file(Basename|Dirname|Extname)?)$/;
const FIELDS: [RegExp, string][] = [
  [/FILE/i, 'tool_input.file_path'],
  [/AGENT/, 'agent_type'],
  [/LAST_/, 'last_assistant_message'],
  [/STOP_/, 'stop_hook_active'],
  [/PROMPT/i, 'prompt'],
  [/TRANSCRIPT/, 'transcript_path'],
  [/EVENT/, 'hook_event_name'],
  [/NOTIFICATION/, 'message'],
  [/OUTPUT|RESULT|RESPONSE|EXIT/, 'tool_response'],
  [/NAME$|TOOL$/, 'tool_name'],
];

/** Why a variable that looks like the client's is not set for a hook. Undefined when it may be set. */
export function unsetVariable(name: string, hook: FoundHook, isInline = false): UnsetVariable | undefined {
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
  if (!INVENTED.test(name) && !(isInline && INVENTED_INLINE.test(name))) return undefined;
  const field = FIELDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'tool_input.command';
  return { why: never, fix: `Read the JSON on stdin, as in: jq -r .${field}`, field: field.split('.')[0] };
}
