import { inventedVariable } from '../common/variables.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';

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
    return {
      why: never,
      fix: 'Use $CLAUDE_CODE_SESSION_ID, or session_id from the JSON on stdin.',
      field: 'session_id',
    };
  if (name === 'CLAUDE_SKILL_DIR')
    return {
      why: "is put into a skill's text, and not given to its hooks",
      fix:
        component?.root && !inPlugin
          ? "Use $CLAUDE_PLUGIN_ROOT, which is the skill's folder there."
          : 'Use $CLAUDE_PLUGIN_ROOT or $CLAUDE_PROJECT_DIR.',
    };
  if (INVENTED_ROOT.test(name)) return { why: never, fix: 'Use $CLAUDE_PROJECT_DIR.' };
  return inventedVariable(name, 'Claude Code');
};
