import type { ClientDiagnostics } from '../types/diagnostics.js';

export const ENV_FILE_EVENTS = ['SessionStart', 'Setup', 'CwdChanged', 'FileChanged'];

const USE_PROJECT = 'Use $CLAUDE_PROJECT_DIR.';

export const unsetVariables: ClientDiagnostics['unsetVariables'] = ({ event, inPlugin, component }) => [
  {
    names: component?.root ? /^CLAUDE_PLUGIN_DATA$/ : /^CLAUDE_PLUGIN_(ROOT|DATA)$/,
    unless: inPlugin,
    why: "is set only for a plugin's hooks",
    fix: USE_PROJECT,
  },
  {
    names: /^CLAUDE_ENV_FILE$/,
    unless: ENV_FILE_EVENTS.includes(event),
    why: `is not set on ${event}`,
    fix: 'Write to it from a SessionStart hook.',
  },
  { names: /^CLAUDE_SESSION_ID$/, fix: 'Use $CLAUDE_CODE_SESSION_ID, or session_id from the JSON on stdin.' },
  {
    names: /^CLAUDE_SKILL_DIR$/,
    why: "is put into a skill's text, and not given to its hooks",
    fix:
      component?.root && !inPlugin
        ? "Use $CLAUDE_PLUGIN_ROOT, which is the skill's folder there."
        : 'Use $CLAUDE_PLUGIN_ROOT or $CLAUDE_PROJECT_DIR.',
  },
  {
    names: /^CLAUDE_(PROJECT(_(ROOT|PATH|DIRECTORY|FOLDER))?|(WORKING|WORKSPACE|ROOT)_DIR|WORKSPACE)$/,
    fix: USE_PROJECT,
  },
];
