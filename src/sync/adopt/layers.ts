import { existsSync } from 'node:fs';
import { resolveLayer } from '../../baseline/extends.js';
import { isGitLayer } from '../../baseline/git-layer.js';
import { loadBaseline } from '../../baseline/load.js';
import { DEFAULT_CLIENT } from '../../clients/index.js';
import { CLIENT_IDS, type ClientId } from '../../model/clients.js';
import { LATEST_VERSION, type Scope } from '../../model/plan.js';
import { commandFor } from '../../store/scope.js';
import { UserError, workingFolder } from '../../support/errors.js';
import { isAbsolute, relative, resolve } from '../../support/path.js';
import { isInside } from '../../support/paths.js';

export interface Inherited {
  /** As the baseline is to write them. */
  names: string[];
  /** Theirs, and those of the layers that they extend. */
  files: string[];
  hookIds: string[];
  clients: ClientId[];
}

/** A path on the command line is relative to the working folder, and one in a baseline to its root. */
function asWritten(given: string, { root, kind }: Scope): string {
  const path = resolve(workingFolder(), given);
  const isPath = given.startsWith('.') || isAbsolute(given) || (/\.(ya?ml|json)$/.test(given) && existsSync(path));
  if (!isPath) return given;
  if (isInside(root, path)) return `./${relative(root, path)}`;
  return kind === 'project' && !isAbsolute(given) ? relative(root, path) : path;
}

/** What the layers of `init --extends` bring. Throws when one cannot be found or read. */
export function readLayers(given: readonly string[], { file, scope }: { file: string; scope: Scope }): Inherited {
  const names = [...new Set(given.map((name) => asWritten(name, scope)))];
  if (names.length === 0) return { names, files: [], hookIds: [], clients: [] };
  for (const name of names) {
    if (isGitLayer(name))
      throw new UserError(
        `--extends: init fetches nothing. Leave this layer out, add it to "extends" in the baseline, and run \`${commandFor(scope, 'vendor')}\`.`,
      );
    const resolved = name ? resolveLayer(name, { file, base: scope.root }, scope.root) : { problem: 'it is empty.' };
    if ('problem' in resolved) throw new UserError(`--extends: ${resolved.problem}`);
  }
  const text = JSON.stringify({ version: LATEST_VERSION, extends: names });
  const { hookIds, value, layers } = loadBaseline(scope, { file, text });
  const clients = CLIENT_IDS.filter((id) => value.clients?.[id] !== undefined && value.clients[id] !== false);
  // Layers that name no client require their hooks of the default one.
  const requires = Object.values(value.hooks ?? {}).some((hook) => hook !== false && hook?.required);
  const files = layers.slice(0, -1).map((layer) => layer.file);
  return { names, files, hookIds, clients: clients.length === 0 && requires ? [DEFAULT_CLIENT] : clients };
}
