// Gemini CLI replaces some placeholders in the text of a command, before a shell sees it.

import type { HookCheck } from '../types/diagnostics.js';

/** Gemini substitutes and quotes these variables itself, so its users write them without quotes. */
export const PASTED_VARIABLES =
  /\$(GEMINI_PROJECT_DIR|GEMINI_CWD|GEMINI_PLANS_DIR|GEMINI_SESSION_ID|CLAUDE_PROJECT_DIR)\b/g;

/**
 * With braces, the shell expands the variables. Gemini's substitution would break the quoting of a command that was
 * written for a shell.
 */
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
