// A command whose script is gone was uninstalled, and would fail on every call. So it is never brought back.

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { withoutFallback } from '../../clients/common/entry-text.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import { isDispatcherEntry } from '../../model/registration.js';
import { readShellLine } from '../../shell/commands.js';
import { isObject, type Json, toList, valueAt } from '../../support/json.js';
import { displayPath, homeFolder, isInside } from '../../support/paths.js';

const INTERPRETER = /^((ba|z|da)?sh|node|bun|deno|tsx|python[\d.]*|ruby|perl|php|pwsh)$/;

/** A project's files are in a folder of the client's, in the project's root. */
const projectOf = ({ client, path, profile }: DesiredData) =>
  profile || !client ? undefined : CLIENTS[client].projectOf(path);

/** The scripts that a hook's handler or a status line starts, as far as their paths are plain. */
function scriptsOf(handler: Json | undefined, desired: DesiredData): string[] {
  if (!isObject(handler) || typeof handler.command !== 'string') return [];
  const project = projectOf(desired);
  const fill = (text: string) =>
    text.replace(/\$\{?HOME\b\}?/g, '~').replace(/\$\{?\w+_PROJECT_DIR\b\}?/g, project ? '/PROJECT' : '$$UNKNOWN');
  const commands = handler.args
    ? [[handler.command, ...toList(handler.args)].map((word) => fill(String(word)))]
    : readShellLine(fill(handler.command)).commands.map(({ words }) => words);
  return commands
    .flatMap(([program = '', ...args]) =>
      INTERPRETER.test(basename(program)) ? [program, args.find((arg) => !arg.startsWith('-')) ?? ''] : program,
    )
    .map((word) => word.replace(/^~(?=\/)/, homeFolder).replace(/^\/PROJECT(?=\/)/, () => project ?? ''))
    .filter((path) => /^\/[^$*`\p{Cc}]+$/u.test(path));
}

export const goneScript = (handler: Json | undefined, desired: DesiredData) =>
  scriptsOf(handler, desired).find((path) => !existsSync(path));

const commandKeys = ({ client }: DesiredData) => (client && CLIENTS[client].stakes.commands) ?? [];

/** The handler that a change would write. */
function handlerOf({ target, kind, baseline }: Change, desired: DesiredData): Json | undefined {
  if (kind === 'extra') return undefined;
  if (target.type === 'direct') return baseline;
  const [key = ''] = target.type === 'key' ? target.path : [];
  return commandKeys(desired).includes(key) ? wantedValues(desired)[key] : undefined;
}

/**
 * Withholds the restores whose script has been seen, and is gone. `seen` is undefined before there is a record, and only
 * a script outside the project counts then. Returns those scripts.
 */
export function withholdGone(
  changes: readonly Change[],
  desired: DesiredData,
  seen: readonly string[] | undefined,
): string[] {
  const project = projectOf(desired);
  const wasThere = (path: string) => (seen ? seen.includes(path) : !project || !isInside(project, path));
  return changes.flatMap((change) => {
    const script = change.origin === 'live' && !change.kept && goneScript(handlerOf(change, desired), desired);
    if (!script || !wasThere(script)) return [];
    Object.assign(change, { kept: true, withheld: `its script ${displayPath(script)} is gone` });
    return script;
  });
}

/** The record after a sync. A script that is gone stays in it for as long as the baseline names it. */
export function rememberScripts(desired: DesiredData, earlier: readonly string[]): string[] {
  const entries = (desired.entries ?? []).filter((entry) => !isDispatcherEntry(entry));
  const wanted = wantedValues(desired);
  const handlers = [
    ...entries.map((entry) => withoutFallback(entry).handler),
    ...commandKeys(desired).map((key) => valueAt(wanted, [key])),
  ];
  const known = new Set(earlier);
  return [...new Set(handlers.flatMap((handler) => scriptsOf(handler, desired)))].filter(
    (path) => known.has(path) || existsSync(path),
  );
}
