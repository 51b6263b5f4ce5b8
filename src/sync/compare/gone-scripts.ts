// A command whose script is gone was uninstalled, and would fail on every call. So it is never brought back.

import { existsSync } from 'node:fs';
import { withoutFallback } from '../../clients/common/entry-text.js';
import { posixPart } from '../../clients/common/powershell-part.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import { isDispatcherEntry } from '../../model/registration.js';
import { readShellLine } from '../../shell/commands.js';
import { isObject, type Json, type JsonObject, toList, uniqueValues, valueAt } from '../../support/json.js';
import { basename, isAbsolute, normalize } from '../../support/path.js';
import { displayPath, homeFolder, isInside } from '../../support/paths.js';
import { findProgram } from '../../support/programs.js';

const INTERPRETER = /^((ba|z|da)?sh|node|bun|deno|tsx|python[\d.]*|ruby|perl|php|pwsh)$/;
const HOME = /\$(HOME\b|\{HOME(:?-[^}]*)?\})/g;
const PROJECT = /\$(\w+_PROJECT_DIR\b|\{\w+_PROJECT_DIR(:?-[^}]*)?\})/g;

/** A project's files are in a folder of the client's, in the project's root. */
const projectOf = ({ client, path, profile }: DesiredData) =>
  profile || !client ? undefined : CLIENTS[client].projectOf(path);

/** The programs and scripts that a hook's handler or a status line starts. A path is absolute, as far as it is plain. */
export function programsOf(handler: Json | undefined, desired: DesiredData): string[] {
  if (!isObject(handler) || typeof handler.command !== 'string') return [];
  const project = projectOf(desired);
  const fill = (text: string) => text.replace(HOME, '~').replace(PROJECT, project ? '/PROJECT' : '$$UNKNOWN');
  const commands = handler.args
    ? [{ words: [handler.command, ...toList(handler.args)].map((word) => fill(String(word))), folder: '.' }]
    : readShellLine(fill(posixPart(handler.command))).commands;
  return commands
    .flatMap(({ words: [program = '', ...args], folder }) => {
      const from = (path: string) => (/^[~/]/.test(path) ? path : `${folder}/${path}`);
      // With inline code or a module, the next word is no file.
      const isRunner = INTERPRETER.test(basename(program)) && !args.some((arg) => /^-\w*[cemp]$/.test(arg));
      const script = isRunner ? args.find((arg) => !arg.startsWith('-')) : undefined;
      const isScript = script && (/^[~/]/.test(script) || /\.\w+$/.test(script));
      return [program.includes('/') ? from(program) : program, ...(isScript ? [from(script)] : [])];
    })
    .map((word) => word.replace(/^~(?=\/)/, homeFolder).replace(/^\/PROJECT(?=\/)/, () => project ?? ''))
    .filter((word) => /^(\/[^$*`\p{Cc}]+|[\w.-]+)$/u.test(word))
    .map((word) => normalize(word));
}

/** A program that is not on this PATH is looked for where it was last seen, and is unknown if it never was. */
function scriptsOf(handler: Json | undefined, desired: DesiredData, seen: readonly string[]): string[] {
  return programsOf(handler, desired).flatMap((word) =>
    isAbsolute(word) ? word : (findProgram(word)[0] ?? seen.find((path) => basename(path) === word) ?? []),
  );
}

export const goneScripts = (handler: Json | undefined, desired: DesiredData, seen: readonly string[] = []) =>
  scriptsOf(handler, desired, seen).filter((path) => !existsSync(path));

const commandKeys = ({ client }: DesiredData) => (client && CLIENTS[client].stakes.commands) ?? [];

/** The handler that a change would write, and the one that it would replace. */
function handlersOf({ target, kind, baseline, live }: Change, desired: DesiredData, value: JsonObject) {
  if (kind === 'extra') return [];
  if (target.type === 'direct') return [baseline, live];
  const [key = ''] = target.type === 'key' ? target.path : [];
  return commandKeys(desired).includes(key) ? [wantedValues(desired)[key], value[key]] : [];
}

/**
 * Withholds the restores that would bring back a command whose script has been seen, and is gone. `seen` is undefined
 * before there is a record, and only a script outside the project counts then. Returns those scripts.
 */
export function withholdGone(
  changes: readonly Change[],
  desired: DesiredData,
  value: JsonObject,
  seen: readonly string[] | undefined,
): string[] {
  const project = projectOf(desired);
  const wasThere = (path: string) => (seen ? seen.includes(path) : !project || !isInside(project, path));
  return changes.flatMap((change) => {
    const handlers = change.origin === 'live' && !change.kept ? handlersOf(change, desired, value) : [];
    const [wanted = [], present = []] = handlers.map((handler) => goneScripts(handler, desired, seen));
    const script = wanted.find((path) => wasThere(path) && !present.includes(path));
    if (!script) return [];
    Object.assign(change, { kept: true, withheld: `its script ${displayPath(script)} is gone` });
    return script;
  });
}

/** The record after a sync. A script that is gone stays in it for as long as the baseline or one of `values` names it. */
export function rememberScripts(
  desired: DesiredData,
  values: readonly JsonObject[],
  earlier: readonly string[],
): string[] {
  const { client, entries = [] } = desired;
  const live = client ? values.flatMap((value) => CLIENTS[client].hookFile.read(value)) : [];
  const wanted = wantedValues(desired);
  const handlers = uniqueValues([
    ...[...entries, ...live]
      .filter((entry) => !isDispatcherEntry(entry))
      .map((entry) => withoutFallback(entry).handler),
    ...commandKeys(desired).map((key) => valueAt(wanted, [key])),
  ]);
  const known = new Set(earlier);
  return [...new Set(handlers.flatMap((handler) => scriptsOf(handler, desired, earlier)))].filter(
    (path) => known.has(path) || existsSync(path),
  );
}
