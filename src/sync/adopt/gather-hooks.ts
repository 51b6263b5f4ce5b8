// Makes one hook of the entries that run one script, on however many events and clients.

import { withGuests } from '../../clients/runtimes.js';
import type { ClientId } from '../../model/clients.js';
import { asEvent, rulesOf } from '../../model/events.js';
import { FORM_KEYS, formsOf, type WrittenHook } from '../../model/hook-forms.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Scope } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { compact, groupBy, isObject, sameValue, toList, valueAt } from '../../support/json.js';
import { hookNamer } from '../naming/ids.js';
import { jobOf } from '../naming/job.js';
import { slug } from '../naming/words.js';
import { audienceOf, fold } from './fold.js';

export interface FoundEntry {
  client: ClientId;
  entry: Registration;
  spec: HookSpec;
}

export interface GatheredHook<Found> {
  id: string;
  hook: WrittenHook;
  /** The entries that it has gained. */
  found: Found[];
}

interface Group<Found> {
  /** Set for a hook that the baseline has already. */
  known?: { id: string; hook: WrittenHook };
  /** What the client's file calls it. */
  name?: string;
  specs: HookSpec[];
  found: Found[];
  /** The groups that come before it on some event. */
  after: Set<Group<Found>>;
}

interface Surroundings {
  scope: Scope;
  enrolled: readonly ClientId[];
  takenIds: Iterable<string>;
  /** A baseline that exists. Its hooks may gain events and clients. */
  plan?: Plan;
}

/** The entry that a hook stands for, as far as its job goes. */
export function entryOf({ on, match, run, standalone }: HookSpec): Registration {
  const [command, ...args] = toList(run);
  const handler = compact({
    ...(isObject(standalone) && standalone),
    command,
    args: Array.isArray(run) ? args : undefined,
  });
  return { event: toList(on)[0] ?? '', matcher: match, handler };
}

const hasTurn = ({ on, parallel, standalone, dialect }: HookSpec) =>
  standalone
    ? dialect && (standalone === true || standalone.sequential)
    : !parallel && !toList(on).every((event) => rulesOf(asEvent(event)).unmerged);

const PLAIN_KEYS: readonly string[] = [...FORM_KEYS, 'on', 'clients', 'profiles'];
/** Any other key would hold for all of a hook's entries, and change them. */
const isPlain = (hook: object) =>
  Object.entries(hook).every(([key, value]) => value === undefined || PLAIN_KEYS.includes(key));

function canShare(a: HookSpec, b: HookSpec, { enrolled, scope }: Surroundings): boolean {
  if (!isPlain(a) || !isPlain(b) || !sameValue(toList(a.profiles), toList(b.profiles))) return false;
  if (audienceOf(a) === audienceOf(b)) return !toList(a.on).some((event) => toList(b.on).includes(event));
  const [ours, theirs] = [a, b].map(({ clients, dialect }) =>
    clients && dialect ? enrolled : withGuests(toList(clients ?? dialect ?? [...enrolled]), scope),
  );
  return !enrolled.some((client) => ours?.includes(client) && theirs?.includes(client));
}

/** The baseline's own hooks that ask for nothing which would change the entry that joins them. */
function knownGroups<Found>({ baseline: { layers }, hooks }: Plan): Group<Found>[] {
  const named = new Set(hooks.flatMap(({ spec }) => [...toList(spec.before), ...toList(spec.after)]));
  return hooks.flatMap(({ id }) => {
    const [own, ...inherited] = layers.map(({ value }) => valueAt(value, ['hooks', id])).reverse();
    if (!isObject(own) || inherited.some(Boolean) || named.has(id) || !isPlain(own)) return [];
    // Under its own client, a dialect says by itself where the form runs.
    const specs = formsOf(own).map(({ spec, places }) =>
      places.dialect && spec.dialect === spec.clients ? { ...spec, clients: undefined } : spec,
    );
    return { known: { id, hook: own }, name: id, specs, found: [], after: new Set() };
  });
}

/** Whether the baseline has a hook on one of these events below the one with this id. */
function isFollowed(id: string, { on }: HookSpec, { plan }: Surroundings): boolean {
  const later = plan?.hooks.slice(plan.hooks.findIndex((hook) => hook.id === id) + 1) ?? [];
  return later.some(({ listeners }) => listeners.some(({ event }) => toList(on).includes(event)));
}

function follows<Found>(group: Group<Found>, other: Group<Found>): boolean {
  const earlier = new Set([group]);
  for (const each of earlier) for (const before of each.after) earlier.add(before);
  return earlier.has(other);
}

/** In an order that keeps that of each event. */
function sorted<Found>(groups: readonly Group<Found>[]): Group<Found>[] {
  const done = new Set<Group<Found>>();
  function add(group: Group<Found>): void {
    if (done.has(group)) return;
    group.after.forEach(add);
    done.add(group);
  }
  groups.forEach(add);
  return [...done];
}

/** The hooks to write for these entries, in the baseline's order. No entry changes by being one with others. */
export function gatherHooks<Found extends FoundEntry>(
  entries: readonly Found[],
  around: Surroundings,
): GatheredHook<Found>[] {
  const groups = around.plan && entries.length > 0 ? knownGroups<Found>(around.plan) : [];
  const byJob = groupBy(groups, ({ specs: [spec = {}] }) => jobOf(entryOf(spec)).key);
  const lastOn = new Map<string, Group<Found>>();
  for (const found of entries) {
    const { client, entry, spec } = found;
    const { key } = jobOf(entryOf(spec));
    const name = typeof entry.handler.name === 'string' ? slug(entry.handler.name) : undefined;
    const previous = lastOn.get(`${client} ${entry.event}`);
    const overtakes = (group: Group<Found>) =>
      group.known ? previous || isFollowed(group.known.id, spec, around) : previous && follows(previous, group);
    // A key that moved would leave its comment behind.
    const keepsKeys = ({ known, specs }: Group<Found>) =>
      !known || Object.keys(known.hook).every((each) => each in fold([...specs, spec], known.hook));
    const alike = byJob.get(key) ?? [];
    const joined = alike.find(
      (group) =>
        (!name || (group.name ?? name) === name) &&
        group.specs.every((other) => canShare(other, spec, around)) &&
        !(hasTurn(spec) && overtakes(group)) &&
        keepsKeys(group),
    );
    const group: Group<Found> = joined ?? { specs: [], found: [], after: new Set() };
    if (previous && !(joined && overtakes(joined))) group.after.add(previous);
    if (!joined) {
      groups.push(group);
      byJob.set(key, [...alike, group]);
    }
    group.name ??= name;
    group.specs.push(spec);
    group.found.push(found);
    lastOn.set(`${client} ${entry.event}`, group);
  }
  const idOf = hookNamer(around.takenIds);
  return sorted(groups).flatMap(({ known, specs, found }) => {
    const first = found.find(({ entry }) => entry.handler.name) ?? found[0];
    if (!first) return [];
    const id = known?.id ?? idOf(first.entry, around.enrolled.length > 1 ? first.client : undefined);
    return { id, hook: fold(specs, known?.hook), found };
  });
}
