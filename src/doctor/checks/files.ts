import { CLIENTS, DIAGNOSTICS, KNOWN_EVENTS } from '../../clients/index.js';
import { CLIENT_IDS } from '../../model/clients.js';
import { formatDotted } from '../../support/dotted.js';
import { isObject, type Json, type KeyPath, tryParseJson, valueAt } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { nearest } from '../../support/suggest.js';
import { lineAndColumn } from '../../support/text.js';
import { duplicateKeys } from '../analysis/duplicate-keys.js';
import { brief } from '../brief.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';
import type { Repair } from '../fix.js';
import { jsonRepair } from '../fix.js';
import type { ClientFile } from '../hooks.js';

// What makes a client drop a file or a part of it, and hooks that it never reads.

function withoutTrailingCommas(text: string): string {
  const mended = text.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g, '$1');
  return isObject(tryParseJson(mended)) ? mended : text;
}

function unparsable({ error, path: file, client, text }: ClientFile): Finding[] {
  if (!error) return [];
  const repair: Repair = { kind: 'text', file, summary: 'removed a trailing comma', edit: withoutTrailingCommas };
  const { line, column } = error.place ?? {};
  return [
    {
      id: 'file-unreadable',
      severity: 'error',
      message: `${CLIENTS[client].title} cannot read ${displayPath(file)}, so none of its hooks or settings is in force.`,
      fix: `${column ? `At column ${column}, ` : ''}${error.reason.replace(/^not valid/, 'this is not valid')}`.replace(
        /^./,
        (first) => first.toUpperCase(),
      ),
      file,
      line,
      excerpt: line ? brief(text.split('\n')[line - 1] ?? '', 200) : undefined,
      repair: withoutTrailingCommas(text) === text ? undefined : repair,
    },
  ];
}

function discarded(source: ClientFile): Finding[] {
  const { value, path: file, client, plugin } = source;
  const faults = value ? CLIENTS[client].faults(value, file) : [];
  return faults
    .filter(({ path }) => !plugin || path[0] === 'hooks' || KNOWN_EVENTS.includes(String(path[0])))
    .map((fault) => {
      const lost = valueAt(value, fault.remove);
      const mend = value && CLIENTS[client].hookFile.mend(value, fault);
      const commands = commandsIn(lost);
      const part = fault.loses === 'event' ? 'every hook under it' : 'this entry';
      const cost =
        fault.loses === 'file'
          ? `the whole of ${displayPath(file)}, with all its hooks and settings`
          : `${part}${commands[0] ? `, so \`${brief(commands[0], 80)}\` never runs` : ''}`;
      return {
        id: fault.loses === 'file' ? 'file-discarded' : 'entry-discarded',
        severity: 'error',
        message: `At ${formatDotted(fault.path)}, ${fault.message}. ${CLIENTS[client].title} discards ${cost}.`,
        fix: fault.fix,
        file,
        line: source.line(fault.path),
        repair: mend && jsonRepair(source, fault.remove, mend.value, mend.summary),
      };
    });
}

function commandsIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    key === 'command' && typeof part === 'string' ? part : commandsIn(part),
  );
}

function duplicates({ value, text, format, path: file }: ClientFile): Finding[] {
  if (!value || format === 'toml') return [];
  return duplicateKeys(text).map(({ path, lost, kept }) => {
    const written = ({ children: [, node] = [] }: typeof lost) =>
      text.slice(node?.offset, (node?.offset ?? 0) + (node?.length ?? 0));
    const [command] = commandsIn(tryParseJson(written(lost)));
    const isSame = written(lost) === written(kept);
    const cost = command ? `\`${brief(command, 80)}\` is lost` : 'this value is lost';
    return {
      id: 'duplicate-key',
      severity: isSame ? 'info' : path[0] === 'hooks' ? 'error' : 'warning',
      message: `"${path.at(-1)}" is a duplicate key: it is written again on line ${lineAndColumn(text, kept.offset).line}. Only the last counts${isSame ? '' : `, so ${cost}`}.`,
      fix: 'Merge the two.',
      file,
      line: lineAndColumn(text, lost.offset).line,
    };
  });
}

/** The paths of the maps that hold hooks by event. */
function eventMaps(value: Json | undefined, path: KeyPath = []): KeyPath[] {
  if (!isObject(value) || path.length > 2) return [];
  const holdsHooks = Object.entries(value).some(
    ([key, part]) => nearest(key, KNOWN_EVENTS) && /"(command|prompt|url)":/.test(JSON.stringify(part)),
  );
  return holdsHooks ? [path] : Object.entries(value).flatMap(([key, part]) => eventMaps(part, [...path, key]));
}

function underWrongKey(source: ClientFile): Finding[] {
  const keys = Object.entries(source.value ?? {}).filter(
    ([key]) => key !== 'hooks' && !/^[_$]|disabled|off|backup/i.test(key),
  );
  return keys
    .flatMap(([key, part]) =>
      nearest(key, KNOWN_EVENTS) && !KNOWN_EVENTS.includes(key) && commandsIn(part)[0]
        ? [[key]]
        : eventMaps(part, [key]),
    )
    .map((path) => ({
      id: 'hooks-misplaced',
      severity: 'error',
      message: `${CLIENTS[source.client].title} takes no hooks from "${formatDotted(path)}", so those under it never run.`,
      fix: 'Move them under the top-level key "hooks".',
      file: source.path,
      line: source.line(path),
    }));
}

function inWrongFile({ scope, disk, files, hooks }: DoctorContext): Finding[] {
  const live = new Set(hooks.map(({ fields, command }) => fields.command ?? command?.code));
  return CLIENT_IDS.flatMap((client) =>
    DIAGNOSTICS[client].misplacedFiles(scope).flatMap((file): Finding[] => {
      if (files.some(({ path }) => disk.isSameFile(path, file)) || !disk.isFile(file)) return [];
      const value = disk.peek(file) ?? disk.load({ path: file, format: 'jsonc' }).value;
      const own = isObject(value)
        ? (value.hooks ?? Object.fromEntries(KNOWN_EVENTS.map((event) => [event, value[event] ?? null])))
        : null;
      const lost = commandsIn(own).find((command) => !live.has(command));
      // Such a file is a plugin's, which a manifest elsewhere may point at.
      if (!lost || lost.includes('PLUGIN_ROOT')) return [];
      return [
        {
          id: 'hooks-misplaced',
          severity: 'error',
          message: `${CLIENTS[client].title} takes no hooks from ${displayPath(file)}, so \`${brief(lost, 80)}\` never runs.`,
          fix: `Move its hooks to the baseline, or to ${displayPath(CLIENTS[client].files(scope).hooks.path)}.`,
          file,
        },
      ];
    }),
  );
}

export function fileFaults(context: DoctorContext): Finding[] {
  const inSources = context.files.flatMap((source) =>
    [unparsable, discarded, duplicates, underWrongKey].flatMap((check) => check(source)),
  );
  return [...inSources, ...inWrongFile(context)];
}
