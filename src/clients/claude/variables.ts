import type { ClientDiagnostics } from '../types/diagnostics.js';

/** Names that tutorials made up for the parts of a hook's input. */
const INVENTED =
  /^(CLAUDE_(CODE_)?(HOOK_)?(TOOL\w*|FILES?(_PATHS?)?|(BASH_)?COMMAND|(USER_)?PROMPT|EVENT\w*|NOTIFICATION|INPUT|TRANSCRIPT\w*)|TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS)\w*)$/;
const INVENTED_ROOT = /^CLAUDE_(PROJECT_(ROOT|PATH|DIRECTORY|FOLDER)|PROJECT|(WORKING|WORKSPACE|ROOT)_DIR|WORKSPACE)$/;
export const ENV_FILE_EVENTS = ['SessionStart', 'Setup', 'CwdChanged', 'FileChanged'];

export const unsetVariable: NonNullable<ClientDiagnostics['unsetVariable']> = (
  name,
  { event, inPlugin, component },
) => {
  const never = 'Claude Code never sets';
  if (name === 'CLAUDE_PLUGIN_ROOT' && component?.root) return undefined;
  if (/^CLAUDE_PLUGIN_(ROOT|DATA)$/.test(name) && !inPlugin)
    return { why: "is set only for a plugin's hooks", fix: 'Use $CLAUDE_PROJECT_DIR.' };
  if (name === 'CLAUDE_ENV_FILE' && !ENV_FILE_EVENTS.includes(event))
    return { why: `is not set on ${event}`, fix: 'Write to it from a SessionStart hook.' };
  if (name === 'CLAUDE_SESSION_ID')
    return { why: never, fix: 'Use $CLAUDE_CODE_SESSION_ID, or session_id from the JSON on stdin.' };
  if (INVENTED_ROOT.test(name)) return { why: never, fix: 'Use $CLAUDE_PROJECT_DIR.' };
  if (!INVENTED.test(name)) return undefined;
  const field = /FILE/i.test(name) ? '.tool_input.file_path' : /PROMPT/.test(name) ? '.prompt' : undefined;
  const fallback = /NAME$/.test(name) ? '.tool_name' : '.tool_input.command';
  return { why: never, fix: `Read the JSON on stdin, as in: jq -r ${field ?? fallback}` };
};
