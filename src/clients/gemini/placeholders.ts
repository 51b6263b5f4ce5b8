// Gemini CLI replaces some placeholders in the text of a command, before a shell sees it.

import type { HookCheck } from '../types/diagnostics.js';

/** Gemini puts these in itself, quoted, so its users write them bare. */
export const PASTED_VARIABLES =
  /\$(GEMINI_PROJECT_DIR|GEMINI_CWD|GEMINI_PLANS_DIR|GEMINI_SESSION_ID|CLAUDE_PROJECT_DIR)\b/g;

/** Braces leave them to the shell. A pasted value would break the quotes of a command that was written for one. */
export const leftToShell = (command: string) => command.replace(PASTED_VARIABLES, (_text, name) => `\${${name}}`);

export const filledPlaceholders = (inPlugin: boolean) =>
  inPlugin
    ? /\$\{(?:extensionPath|workspacePath)\}|\$(?:GEMINI_CWD|(?:GEMINI|CLAUDE)_PROJECT_DIR)\b/g
    : /\$(?:GEMINI_CWD|(?:GEMINI|CLAUDE)_PROJECT_DIR)\b/g;

export const unfilledPlaceholder: HookCheck = ({ fields, inPlugin }) => {
  const command = String(fields.command);
  const [text, name] =
    [...command.matchAll(/\$\{?(extensionPath|workspacePath)\b\}?/g)].find(
      ([text, name]) => !(inPlugin && text.startsWith('${')) && !command.includes(`${name}=`),
    ) ?? [];
  if (!text) return undefined;
  return {
    severity: 'error',
    key: 'command',
    problem: `has ${text}, which Gemini CLI fills in only ${inPlugin ? 'with its braces' : "in an extension's hooks"}, so it gets an empty value`,
    fix: inPlugin ? `Write \${${name}}.` : 'Use $GEMINI_PROJECT_DIR.',
  };
};
