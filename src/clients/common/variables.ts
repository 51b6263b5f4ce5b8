import type { UnsetVariable } from '../types/diagnostics.js';

/** Names that tutorials made up for the parts of a hook's input. */
const INVENTED =
  /^((CLAUDE|GEMINI|CODEX)_(CODE_|CLI_)?(HOOK_)?(TOOL(_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARG|PARAM|USE|FILE|COMMAND|EXIT)\w*)?|FILES?(_PATHS?)?|BASH_COMMAND|(USER_)?PROMPT|EVENT(_NAME|_TYPE)?|NOTIFICATION|INPUT|TRANSCRIPT(_PATH)?)|CLAUDE_COMMAND|TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS)\w*)$/;
const FIELDS: [RegExp, string][] = [
  [/FILE/i, 'tool_input.file_path'],
  [/PROMPT/, 'prompt'],
  [/TRANSCRIPT/, 'transcript_path'],
  [/EVENT/, 'hook_event_name'],
  [/NOTIFICATION/, 'message'],
  [/OUTPUT|RESULT|RESPONSE|EXIT/, 'tool_response'],
  [/NAME$|TOOL$/, 'tool_name'],
];

/** No client gives a hook its input in variables. `title` is the client's. */
export function inventedVariable(name: string, title: string): UnsetVariable | undefined {
  if (!INVENTED.test(name)) return undefined;
  const field = FIELDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'tool_input.command';
  return {
    why: `${title} never sets`,
    fix: `Read the JSON on stdin, as in: jq -r .${field}`,
    field: field.split('.')[0],
  };
}
