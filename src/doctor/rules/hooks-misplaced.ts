import { CLIENTS, DIAGNOSTICS, KNOWN_EVENTS } from '../../clients/index.js';
import { CLIENT_IDS } from '../../model/clients.js';
import { projectScope } from '../../store/scope.js';
import { formatDotted } from '../../support/dotted.js';
import { realPath } from '../../support/files.js';
import { isObject, type Json, type KeyPath } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { displayPath, homeFolder, isInside } from '../../support/paths.js';
import { isRepositoryTop } from '../../support/repository.js';
import { nearest } from '../../support/suggest.js';
import { setupFindings } from '../analysis/client-checks.js';
import { otherComponents } from '../analysis/components.js';
import { commandsIn } from '../analysis/file-faults.js';
import { groupedBy } from '../analysis/overlap.js';
import { brief } from '../brief.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
import type { ClientSource, LoadedClientFile } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** The paths of the maps that hold hooks by event. */
function eventMaps(value: Json | undefined, path: KeyPath = []): KeyPath[] {
  if (!isObject(value) || path.length > 2) return [];
  const holdsHooks = Object.entries(value).some(
    ([key, part]) => /"(command|prompt|url)":/.test(JSON.stringify(part)) && nearest(key, KNOWN_EVENTS),
  );
  return holdsHooks ? [path] : Object.entries(value).flatMap(([key, part]) => eventMaps(part, [...path, key]));
}

function underWrongKey(source: LoadedClientFile): RuleFinding[] {
  const isMisspeltEvent = (key: string) => nearest(key, KNOWN_EVENTS) && !KNOWN_EVENTS.includes(key);
  return Object.entries(source.value ?? {})
    .filter(([key]) => key !== 'hooks' && !/^[_$]|disabled|off|backup/i.test(key))
    .flatMap(([key, part]) => (commandsIn(part)[0] && isMisspeltEvent(key) ? [[key]] : eventMaps(part, [key])))
    .map((path) => ({
      severity: 'error',
      message: `${CLIENTS[source.client].title} takes no hooks from "${formatDotted(path)}", so those under it never run.`,
      fix: 'Move them under the top-level key "hooks".',
      file: source.path,
      line: source.line(path),
    }));
}

/** The commands under a file's "hooks", or else under the events at its top level. */
function hookCommandsIn(file: string, disk: Disk): string[] {
  const value = disk.peek(file) ?? disk.load({ path: file, format: 'jsonc' }).value;
  if (!isObject(value)) return [];
  return commandsIn(value.hooks ?? KNOWN_EVENTS.map((event) => value[event] ?? null));
}

function inWrongFile({ scope, disk, files, hooks }: DoctorContext): RuleFinding[] {
  const live = new Set(hooks.map(({ fields, command }) => fields.command ?? command?.code));
  return CLIENT_IDS.flatMap((client) =>
    DIAGNOSTICS[client].misplacedFiles(scope).flatMap((file) => {
      if (!disk.isFile(file) || files.some(({ path }) => disk.isSameFile(path, file))) return [];
      const lost = hookCommandsIn(file, disk).find((command) => !live.has(command));
      // Such a file is a plugin's, which a manifest elsewhere may point at.
      if (!lost || lost.includes('PLUGIN_ROOT')) return [];
      return {
        severity: 'error',
        message: `${CLIENTS[client].title} takes no hooks from ${displayPath(file)}, so \`${brief(lost, 80)}\` never runs.`,
        fix: `Move its hooks to the baseline, or to ${displayPath(CLIENTS[client].files(scope).hooks.path)}.`,
        file,
      };
    }),
  );
}

/** The hooks of the folder that holds the checkout. They do run for someone who starts the client there. */
function inParentFolder({ scope: { kind, root }, disk, hooks }: DoctorContext): RuleFinding[] {
  const parent = dirname(root);
  if (kind === 'user' || !isRepositoryTop(root) || isInside(parent, realPath(homeFolder()))) return [];
  return CLIENT_IDS.flatMap((client) => {
    const { title, files } = CLIENTS[client];
    const { hooks: shared, overrides } = files(projectScope(parent));
    const own = hooks.filter((hook) => hook.client === client && hook.scope === 'project');
    return [shared.path, overrides?.path ?? []].flat().flatMap((file): RuleFinding | [] => {
      const commands = disk.isFile(file) ? hookCommandsIn(file, disk) : [];
      const lost = commands.find((command) => !hooks.some(({ fields }) => fields.command === command));
      if (!lost) return [];
      return {
        severity: own.length > 0 ? 'info' : 'warning',
        message: `${displayPath(file)} is in the folder above this repository. Started here, ${title} takes no hooks from it, so \`${brief(lost, 80)}\` does not run.`,
        fix: `If they are meant for this repository, move its hooks to ${displayPath(files(projectScope(root)).hooks.path)}.`,
        file,
        onThisMachine: true,
      };
    });
  });
}

/** A plugin that has no hooks where its client looks, and some elsewhere. */
function inWrongPluginFile({ disk, files }: DoctorContext): RuleFinding[] {
  const plugins = groupedBy(files, ({ isPublished, plugin }) => (isPublished ? plugin?.root : undefined));
  return plugins.flatMap((own) => {
    const [first] = own;
    if (!first?.plugin || own.some(({ text, component }) => text && !component)) return [];
    const { client, plugin, path } = first;
    return (DIAGNOSTICS[client].plugins?.misplacedFiles ?? []).flatMap((name) => {
      const file = join(plugin.root, name);
      const [lost] = disk.isFile(file) ? hookCommandsIn(file, disk) : [];
      if (!lost) return [];
      // It may be a template, or be for another agent.
      return {
        severity: 'warning',
        message: `${CLIENTS[client].title} takes no hooks from ${displayPath(file)}, so the plugin ${plugin.name} has none.`,
        fix: `Move them to ${displayPath(path)}.`,
        file,
      };
    });
  });
}

async function inIgnoredComponent(source: ClientSource, disk: Disk): Promise<RuleFinding[]> {
  const { value, line } = await disk.loadSource(source);
  if (commandsIn(value?.hooks).length === 0) return [];
  return [
    {
      severity: 'warning',
      message: `${CLIENTS[source.client].title} takes no hooks from a plugin's ${source.component?.kind}, so those in ${displayPath(source.path)} never run.`,
      fix: "Move them to the plugin's hooks/hooks.json.",
      file: source.path,
      line: line(['hooks']),
    },
  ];
}

/** A manifest that names a hook file which is not there. */
function inAbsentFile({ files, disk }: DoctorContext): RuleFinding[] {
  return files.flatMap(({ path, namedBy }) => {
    if (!namedBy || disk.isFile(path)) return [];
    return {
      severity: 'error',
      message: `${displayPath(namedBy)} takes hooks from ${displayPath(path)}, which is not a file, so they never run.`,
      fix: "Correct the path, which is relative to the plugin's root.",
      file: namedBy,
      line: disk.load({ path: namedBy, format: 'json' }).line(['hooks']),
      absent: path,
    };
  });
}

const inUnloadablePlugin = (context: DoctorContext) =>
  context.published && context.scope.kind === 'project' ? setupFindings('hooks-misplaced', context) : [];

export const hooksMisplaced = defineRule({
  id: 'hooks-misplaced',
  // Hooks are in a file or under a key that the client does not read, or in a plugin's agent. This also covers a
  // manifest whose path to its hooks does not start with `./`, a marketplace that names a plugin folder which does not
  // exist, and hooks in the folder above the repository.
  description: 'Hooks are in a file or under a key that the client does not read',
  async check(context) {
    const ofPlugins = otherComponents(context).filter(({ plugin }) => plugin);
    const ignored = await Promise.all(ofPlugins.map((source) => inIgnoredComponent(source, context.disk)));
    return [
      ...context.files.flatMap(underWrongKey),
      ...[inWrongFile, inParentFolder, inWrongPluginFile, inAbsentFile, inUnloadablePlugin].flatMap((look) =>
        look(context),
      ),
      ...ignored.flat(),
    ];
  },
});
