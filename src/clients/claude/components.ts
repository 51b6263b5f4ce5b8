// Skills, commands and agents can declare hooks in their front matter. Such hooks fire only once their component is in
// use.

import { declaresHooks, frontMatterName, frontMatterOf } from '../../formats/front-matter.js';
import type { Scope } from '../../model/plan.js';
import { bareName } from '../../model/plugins.js';
import { basename, join, relative } from '../../support/path.js';
import type { Component, FileReader, HookSource } from '../types/sources.js';

const FOLDER_DEPTH = 4;

function markdownIn(folder: string, reader: FileReader, depth = FOLDER_DEPTH): string[] {
  return reader.list(folder).flatMap((name) => {
    if (name.endsWith('.md')) return join(folder, name);
    return depth > 1 && !name.includes('.') ? markdownIn(join(folder, name), reader, depth - 1) : [];
  });
}

function candidates(folder: string, reader: FileReader): (Component & { path: string })[] {
  const commands = join(folder, 'commands');
  const commandName = (path: string) => relative(commands, path).slice(0, -'.md'.length).replaceAll('/', ':');
  const skills = reader.list(join(folder, 'skills')).map((name) => {
    const root = join(folder, 'skills', name);
    return { kind: 'skill' as const, name, root, path: join(root, 'SKILL.md') };
  });
  return [
    ...skills,
    ...markdownIn(commands, reader).map((path) => ({ kind: 'skill' as const, name: commandName(path), path })),
    ...markdownIn(join(folder, 'agents'), reader).map((path) => ({
      kind: 'agent' as const,
      name: basename(path, '.md'),
      path,
    })),
  ];
}

export function allComponents(
  folder: string,
  scope: Scope['kind'],
  reader: FileReader,
  plugin?: HookSource['plugin'],
): HookSource[] {
  return candidates(folder, reader).flatMap(({ path, ...component }) => {
    const text = reader.text(path);
    if (!text || !frontMatterOf(text)) return [];
    const isAgent = component.kind === 'agent';
    const own = (isAgent && frontMatterName(text)) || component.name;
    const name = plugin ? `${bareName(plugin.name)}:${own}` : own;
    const requiredKeys = isAgent && !plugin ? ['name', 'description'] : undefined;
    return { path, format: 'front-matter', scope, plugin, component: { ...component, name, requiredKeys } };
  });
}

/** The files with hooks in their front matter, in a config folder or a plugin's. */
export const componentFiles: typeof allComponents = (folder, scope, reader, plugin) =>
  allComponents(folder, scope, reader, plugin)
    // The client ignores the hooks of a plugin's agents.
    .filter(({ component }) => !(plugin && component?.kind === 'agent'))
    .filter(({ path }) => declaresHooks(reader.text(path) ?? ''));
