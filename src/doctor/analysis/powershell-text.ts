// What doctor can tell of a hook's command when PowerShell is given it.

import { shSyntaxIn } from '../../shell/sh-syntax.js';

/** A variable of the environment, the call operator, a cmdlet, or the variable for an exit code. */
const OWN_SYNTAX = /\$\{?env:[A-Za-z]|^\s*&\s|(^|[;|({=]\s*)[A-Z][a-z]+-[A-Z][a-z]+|\$LASTEXITCODE\b/;
const SINGLE_QUOTED = /("(?:[^"\\]|\\.)*")|'[^']*'/g;
const KNOWN_VARIABLE = /^(HOME|PWD|PID|input|null|true|false|_)$/i;

export const isWrittenForPowerShell = (command: string) => OWN_SYNTAX.test(command.replace(SINGLE_QUOTED, '$1'));

/** Why PowerShell cannot read a line that was written for sh, as a clause. `filled` matches what it never sees. */
export function unreadablePart(command: string, filled?: RegExp): string | undefined {
  const code = (filled ? command.replace(filled, 'x') : command).replace(SINGLE_QUOTED, '$1');
  const syntax = shSyntaxIn(code.replace(/"[^"]*"/g, '""'));
  if (syntax) return `cannot read "${syntax}"`;
  const variable = [...code.matchAll(/\$\{?([A-Za-z_]\w*)/g)].find(([, name = '']) => !KNOWN_VARIABLE.test(name));
  if (variable) return `does not fill in $${variable[1]}`;
  return /(^|\s)"[^"]*"\//.test(code) ? 'ends a path at its closing quote' : undefined;
}

/** The line for sh that starts the same programs, so that one analysis serves both. Undefined unless the line is plain. */
export function asPosixLine(command: string): string | undefined {
  const line = command
    .replace(/^\s*\$LASTEXITCODE\s*=\s*\d+;\s*|;\s*exit \$LASTEXITCODE\s*$/g, '')
    .replace(/^\s*&\s+/, '')
    .replace(/\$env:(\w+)|\$\{env:(\w+)\}/gi, (_text, bare, braced) => `\${${bare ?? braced}}`)
    .replace(/\$\{USERPROFILE\}/gi, '$HOME')
    .replace(/\\(?!')/g, '/');
  return isWrittenForPowerShell(line) || /`|(?<!\$)[({]/.test(line.replace(/"[^"]*"|'[^']*'/g, '')) ? undefined : line;
}
