// Which hook a client's record is about.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import type { Clues, EntrySite } from '../../clients/types/hook-records.js';
import type { ClientId } from '../../model/clients.js';
import { type EventName, rulesOf } from '../../model/events.js';
import { groupBy } from '../../support/json.js';
import { isInside, shortHash } from '../../support/paths.js';
import { type FoundHook, isDispatched, sourceFileOf, stepOf } from '../hooks.js';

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
  if (sourceFileOf(hook)?.isPublished) return false;
  const isHosted = RUNTIMES[client].guest?.host === hook.client && ['project', 'local'].includes(hook.source);
  return hook.client === client || isHosted;
}

/** Where the record lacks what matchers were tried on, any matcher may have taken it. */
export function mayTake(hook: FoundHook, { client, event, subject }: Occasion): boolean {
  if (hook.event !== event || !runsUnder(hook, client)) return false;
  return (
    subject === undefined ||
    !rulesOf(event).matchField ||
    Boolean(HOOK_RECORDS[client]?.takes(hook.matcher, event, subject))
  );
}

const labelsOf = (hook: FoundHook, client: ClientId) =>
  HOOK_RECORDS[client]?.labelsOf?.(
    { statusMessage: stepOf(hook)?.statusMessage ?? null, ...hook.fields },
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
  if (source !== undefined) return Boolean(HOOK_RECORDS[client]?.isFrom?.(source, siteOf(hook)));
  if (kind === 'async') return isAsync(hook);
  if (kind === 'no command') return (hook.fields.type ?? 'command') !== 'command';
  return !isAsync(hook) && (withinMs === undefined || (!isDispatched(hook) && timeLimitOf(hook) <= withinMs));
}

/** The client runs a command once, in however many settings files it is. */
function identity(hook: FoundHook, client: ClientId): string {
  const isShared = !hook.inPlugin && !hook.component && typeof hook.fields.command === 'string';
  return (isShared && labelsOf(hook, client)[0]) || `${hook.source} ${hook.id}`;
}

/** The hooks that a record may be about, each once. Its label must be hashed. */
export function suspectsOf(record: Occasion & { clues: Clues }, hooks: readonly FoundHook[]): FoundHook[] {
  const { client, clues } = record;
  const fitting = hooks.filter((hook) => mayTake(hook, record) && fits(hook, clues, client));
  const holdsPath = (hook: FoundHook) => {
    const root = sourceFileOf(hook)?.plugin?.root;
    return root && clues.path && isInside(root, clues.path);
  };
  const narrowed = fitting.some(holdsPath) ? fitting.filter(holdsPath) : fitting;
  const rank = (hook: FoundHook) => Number(hook.scope === 'user') + 2 * Number(hook.client !== client);
  return [...groupBy(narrowed, (hook) => identity(hook, client)).values()].flatMap((alike) =>
    alike.sort((a, b) => rank(a) - rank(b)).slice(0, 1),
  );
}
