// Which hook a client's record is about.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { Clues, EntrySite } from '../../clients/types/hook-records.js';
import type { ClientId } from '../../model/clients.js';
import { type EventName, rulesOf } from '../../model/events.js';
import { groupBy } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { isInside, shortHash } from '../../support/paths.js';
import { type FoundHook, isDispatched, scriptsOf, sourceFileOf, stepOf } from '../hooks.js';

export interface Occasion {
  client: ClientId;
  event: EventName;
  subject?: string;
}

const DEFAULT_TIMEOUT_SECONDS = 600;

const siteOf = (hook: FoundHook): EntrySite => ({
  file: hook.entryFile,
  scope: hook.scope,
  plugin: sourceFileOf(hook)?.plugin,
});

/** A guest also runs the hooks in its host's project settings. */
export function runsUnder(hook: FoundHook, client: ClientId): boolean {
  const isHosted = RUNTIMES[client].guest?.host === hook.client && ['project', 'local'].includes(hook.source);
  return hook.client === client || isHosted;
}

/** When the record lacks the event's subject, any matcher may have matched. */
export function mayTake(hook: FoundHook, { client, event, subject }: Occasion): boolean {
  if (hook.event !== event || !runsUnder(hook, client)) return false;
  return (
    subject === undefined ||
    !rulesOf(event).matchField ||
    Boolean(HOOK_RECORDS[client]?.takes(hook.matcher, event, subject))
  );
}

export const isPublished = (hook: FoundHook) => Boolean(sourceFileOf(hook)?.isPublished);

export const labelsOf = (hook: FoundHook, client: ClientId) =>
  HOOK_RECORDS[client]?.labelsOf?.(
    { statusMessage: stepOf(hook)?.statusMessage ?? null, ...hook.fields, ...hook.plainFields },
    siteOf(hook),
  ) ?? [];

export const isAsync = ({ fields }: FoundHook) => Boolean(fields.async || fields.asyncRewake);

const timeLimitOf = ({ timeoutMs, event }: FoundHook) =>
  timeoutMs ?? 1000 * (rulesOf(event).timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);

export const isNamed = ({ label, hook }: Clues) => Boolean(label ?? hook);

function fits(hook: FoundHook, clues: Clues, client: ClientId): boolean {
  const { label, plugin, source, kind, withinMs } = clues;
  if (clues.hook !== undefined) return stepOf(hook)?.id === clues.hook;
  if (plugin && sourceFileOf(hook)?.plugin?.name.replace(/@.*/, '') !== plugin.replace(/@.*/, '')) return false;
  if (label) return labelsOf(hook, client).some((each) => shortHash(each) === label);
  // A plugin runs in its own repository only when the client is told to load it, so only a record that names the plugin
  // counts.
  if (isPublished(hook)) return false;
  if (source !== undefined) return Boolean(HOOK_RECORDS[client]?.isFrom?.(source, siteOf(hook)));
  if (kind === 'async') return isAsync(hook);
  if (kind === 'no command') return (hook.fields.type ?? 'command') !== 'command';
  return !isAsync(hook) && (withinMs === undefined || (!isDispatched(hook) && timeLimitOf(hook) <= withinMs));
}

/** The client runs a command once, in however many settings files it is. */
function identity(hook: FoundHook, client: ClientId): string {
  const isShared = !hook.inPlugin && !hook.component && !isDispatched(hook);
  const plugin = sourceFileOf(hook)?.plugin?.name.replace(/@.*/, '');
  return `${isShared ? '' : (plugin ?? hook.source)} ${labelsOf(hook, client)[0] ?? `${hook.source} ${hook.id}`}`;
}

/** Many plugins have the same command. An error that names a plugin's script identifies the plugin. */
function byPath(hooks: readonly FoundHook[], path: string | undefined): readonly FoundHook[] {
  if (!path) return hooks;
  const owners = hooks.filter((hook) => {
    const { root = '\0', name = '\0' } = sourceFileOf(hook)?.plugin ?? {};
    return isInside(root, path) || (!isPublished(hook) && path.split('/').includes(name.replace(/@.*/, '')));
  });
  const hasLikeScript = (hook: FoundHook) =>
    hook.inPlugin && scriptsOf(hook).some((script) => basename(script) === basename(path));
  return owners.length > 0 ? owners : hooks.filter((hook) => !hasLikeScript(hook));
}

/** The hooks that a record may be about, each once. The record's label must be hashed. */
export function suspectsOf(record: Occasion & { clues: Clues }, hooks: readonly FoundHook[]): FoundHook[] {
  const { client, clues } = record;
  const fitting = hooks.filter((hook) => mayTake(hook, record) && fits(hook, clues, client));
  const narrowed = byPath(fitting, clues.path);
  const rank = (hook: FoundHook) =>
    Number(hook.scope === 'user') + 4 * Number(isPublished(hook)) + 2 * Number(hook.client !== client);
  return [...groupBy(narrowed, (hook) => identity(hook, client)).values()].flatMap((alike) =>
    alike.sort((a, b) => rank(a) - rank(b)).slice(0, 1),
  );
}
