import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { CLIENT_IDS } from '../../model/clients.js';
import { memoised } from '../context.js';
import type { ClientSource } from '../hooks.js';

/** The skills and agents of the scope, and of the plugins whose source it is, from which no hooks are taken. */
export const otherComponents = memoised(({ scope, disk, files }): ClientSource[] =>
  CLIENT_IDS.flatMap((client) => {
    const plugins = files.flatMap((file) => (file.client === client && file.isPublished && file.plugin) || []);
    const folders = new Map([
      [CLIENTS[client].configDir(scope), undefined],
      ...plugins.map((plugin) => [plugin.root, plugin] as const),
    ]);
    return [...folders]
      .flatMap(([folder, plugin]) => DIAGNOSTICS[client].plugins?.components?.(folder, scope.kind, disk, plugin) ?? [])
      .filter(({ path }) => !files.some((file) => file.path === path))
      .map((source) => ({ ...source, client }));
  }),
);
