import { createHash } from 'node:crypto';
import { readText } from '../../formats/read.js';
import { tomlFormat } from '../../formats/toml.js';
import type { PlacedRegistration } from '../../model/registration.js';
import { userScope } from '../../store/scope.js';
import { realPath } from '../../support/files.js';
import { canonical, compact, type JsonObject, valueAt } from '../../support/json.js';
import { basename, dirname, join, nativeForm } from '../../support/path.js';
import { isWindows } from '../../support/system.js';
import { codexConfigDir, codexTimeoutMs, MOST_SECONDS } from './entries.js';

// hookctl only reads approvals. Writing one would skip the user's review.

export type Approval = 'trusted' | 'untrusted' | 'modified' | 'disabled';

const IGNORES_MATCHER = ['Stop', 'UserPromptSubmit', 'Interrupt'];

export const userConfigPath = () => join(codexConfigDir(userScope()), 'config.toml');

/** The user's config, where approvals and folder trust are kept. Throws if it cannot be parsed. */
function readUserConfig(): JsonObject {
  return tomlFormat.parse(readText(userConfigPath()) ?? '', userConfigPath());
}

const snakeCase = (event: string) => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** Codex does not document this hash. A test compares it with the client's own. */
function approvalHash({ event, matcher, handler }: PlacedRegistration): string {
  const { type, statusMessage, additionalContextLimit, onFailure } = handler;
  const command = (isWindows && (handler.commandWindows ?? handler.command_windows)) || handler.command;
  const written = handler.timeout ?? codexTimeoutMs(event) / 1000;
  const most = MOST_SECONDS[event];
  const timeout = most ? Math.min(Number(written), most) : written;
  const hooks = [
    compact({
      type,
      command,
      timeout,
      async: handler.async ?? false,
      statusMessage,
      additionalContextLimit,
      onFailure,
    }),
  ];
  const identity = {
    event_name: snakeCase(event),
    matcher: IGNORES_MATCHER.includes(event) ? undefined : matcher,
    hooks,
  };
  return `sha256:${createHash('sha256').update(canonical(identity)).digest('hex')}`;
}

export function approvalOf(file: string, entry: PlacedRegistration, config: JsonObject = readUserConfig()): Approval {
  const [, , group, , index] = entry.path;
  // Codex follows a link to the folder that CODEX_HOME names.
  const state = [file, join(realPath(dirname(file)), basename(file))]
    .map((path) =>
      valueAt(config, ['hooks', 'state', `${nativeForm(path)}:${snakeCase(entry.event)}:${group}:${index}`]),
    )
    .find(Boolean);
  const field = (name: string) => valueAt(state, [name]);
  if (field('enabled') === false) return 'disabled';
  if (field('trusted_hash') === undefined) return 'untrusted';
  return field('trusted_hash') === approvalHash(entry) ? 'trusted' : 'modified';
}
