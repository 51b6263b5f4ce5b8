// The part for PowerShell in a hook's own entry. hookctl derives it from the command, so it says nothing about which hook
// an entry is. It goes before the command, or into `commandWindows` where a changed command would lose its approval.

import type { Registration } from '../../model/registration.js';
import { compact, type JsonObject } from '../../support/json.js';

/** A program that is not found leaves the variable as it was. Without the `exit`, PowerShell turns every failure into 1. */
export const keepingExitCode = (code: string) => `$LASTEXITCODE=1; ${code}; exit $LASTEXITCODE`;

/** To sh the part is text in quotes, so it must have no single quote. To PowerShell the command is a comment. */
export const afterPart = (part: string | undefined, command: string) =>
  part ? `echo \\\`' >$null; ${part} #' >/dev/null; ${command}` : command;

const BEFORE_COMMAND = /^echo \\`' >\$null; (\$LASTEXITCODE=1; [^']*) #' >\/dev\/null; /;
const IN_OWN_FIELD = /^\$LASTEXITCODE=1; .*; exit \$LASTEXITCODE$/;

/** A command as sh runs it. */
export const posixPart = (command: string) => command.replace(BEFORE_COMMAND, '');

function partsOf({ command, commandWindows }: JsonObject) {
  return {
    before: typeof command === 'string' ? BEFORE_COMMAND.exec(command)?.[1] : undefined,
    field: typeof commandWindows === 'string' ? IN_OWN_FIELD.exec(commandWindows)?.[0] : undefined,
  };
}

export const hasPowerShellPart = (handler: JsonObject) => Object.values(partsOf(handler)).some(Boolean);

export function withoutPowerShellPart(handler: JsonObject): JsonObject {
  const { before, field } = partsOf(handler);
  if (before) return { ...handler, command: posixPart(String(handler.command)) };
  return field ? compact({ ...handler, commandWindows: undefined }) : handler;
}

/**
 * Gives a plain entry that hookctl wrote the part that is wanted now. An entry from an earlier release has no part, and
 * is known by the expansion that hookctl put before its script. An entry that the user wrote stays as it is.
 */
export function withPartOf(wanted: JsonObject, live: Registration): Registration {
  const own = withoutPowerShellPart(live.handler);
  const command = String(own.command);
  const isEarlier = command.includes('$') && command === withoutPowerShellPart(wanted).command;
  if (!hasPowerShellPart(live.handler) && !(isEarlier && hasPowerShellPart(wanted))) return live;
  const { before, field } = partsOf(wanted);
  return { ...live, handler: { ...own, command: afterPart(before, command), ...(field && { commandWindows: field }) } };
}
