// Gemini CLI replaces some placeholders in the text of a command, before a shell sees it.

import type { Handler, UnfilledPlaceholder } from '../types/diagnostics.js';

export const filledPlaceholders = (inPlugin: boolean) =>
  inPlugin
    ? /\$\{(?:extensionPath|workspacePath)\}|\$(?:GEMINI_CWD|(?:GEMINI|CLAUDE)_PROJECT_DIR)\b/g
    : /\$(?:GEMINI_CWD|(?:GEMINI|CLAUDE)_PROJECT_DIR)\b/g;

export function unfilledPlaceholder({ fields, inPlugin }: Handler): UnfilledPlaceholder | undefined {
  const command = String(fields.command);
  const [text, name] =
    [...command.matchAll(/\$\{?(extensionPath|workspacePath)\b\}?/g)].find(
      ([text, name]) => !(inPlugin && text.startsWith('${')) && !command.includes(`${name}=`),
    ) ?? [];
  if (!text) return undefined;
  return {
    text,
    severity: 'error',
    why: `Gemini CLI fills in only ${inPlugin ? 'with its braces' : "in an extension's hooks"}, so it gets an empty value`,
    fix: inPlugin ? `Write \${${name}}.` : 'Use $GEMINI_PROJECT_DIR.',
  };
}
