import type { Baseline } from '../baseline/load.js';
import type { Listener } from '../builtins/types.js';
import { supportOf } from '../clients/common/limits.js';
import { KNOWN_EVENTS } from '../clients/index.js';
import { RUNTIMES, withGuests } from '../clients/runtimes.js';
import type { ClientConfig } from '../clients/types/config.js';
import type { ClientId } from '../model/clients.js';
import { inPieces, packContext } from '../model/context.js';
import type { EventName } from '../model/events.js';
import { asEvent, rulesOf } from '../model/events.js';
import { type EventChains, pieceSize, RELAY_LIMIT, type Scope, type Step } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { toMilliseconds } from '../support/duration.js';
import { isObject, type JsonObject, sameValue, toList } from '../support/json.js';
import { suggestion } from '../support/suggest.js';
import type { Hook, HookForm } from './hooks.js';
import { orderChain } from './order.js';

/** Something that a client cannot do for a hook. */
export interface Gap {
  client: ClientId;
  hook: string;
  event: EventName;
  message: string;
}

interface ChainMember {
  hook: HookForm;
  listener: Listener;
  profiles: Step['profiles'];
}

const RANK = { ordinary: 0, gate: 1, cleanup: 2, last: 3 };
/** A built-in never waits. This value only sizes the client's timeout. */
const BUILTIN_MS = 20_000;

function rankOf({ hook, listener }: ChainMember): number {
  if (listener.cleanup) return hook.action.kind === 'builtin' ? RANK.last : RANK.cleanup;
  return listener.seesFinalInput ? RANK.gate : RANK.ordinary;
}

function standaloneFields({ hook: { spec }, listener }: ChainMember): JsonObject | undefined {
  if (isObject(spec.standalone)) return spec.standalone;
  return spec.standalone || rulesOf(listener.event).unmerged ? {} : undefined;
}

function timeoutOf(
  { hook: { spec, action }, listener }: ChainMember,
  standalone: JsonObject | undefined,
  { defaultTimeoutMs }: ClientConfig,
): number {
  // The client enforces no timeout on an async hook, and has defaults of its own for prompt hooks.
  if (standalone?.async && action.kind !== 'client') return 0;
  if (spec.timeout !== undefined) return toMilliseconds(spec.timeout);
  if (action.kind === 'builtin') return Math.min(BUILTIN_MS, defaultTimeoutMs(listener.event));
  return action.kind === 'client' ? 0 : defaultTimeoutMs(listener.event);
}

function toStep(member: ChainMember, batch: number, client: ClientConfig, scope: Scope): Step {
  const { hook, listener } = member;
  const { dialect } = hook.spec;
  const usesDialect =
    dialect && withGuests([dialect], scope).includes(client.id) && RUNTIMES[client.id].dialect ? true : undefined;
  const standalone = standaloneFields(member);
  const filters =
    listener.match &&
    listener.match !== '*' &&
    (usesDialect || rulesOf(listener.event).matchField || !KNOWN_EVENTS.includes(listener.event));
  return {
    id: hook.id,
    match: filters ? listener.match : undefined,
    action: hook.action,
    timeoutMs: timeoutOf(member, standalone, client),
    failClosed: Boolean(listener.failClosed) || hook.spec.onFailure === 'block',
    failsNatively: (hook.spec.onFailure === 'native' && RUNTIMES[client.id].deniesOnError) || undefined,
    cleanup: Boolean(listener.cleanup),
    required: hook.spec.required || undefined,
    batch,
    seesFinalInput: listener.seesFinalInput,
    hearsDenial: listener.hearsDenial,
    isLong: (listener.contextSize ?? 0) > pieceSize(RUNTIMES[client.id]) || undefined,
    expect: hook.expect,
    statusMessage: hook.spec.statusMessage,
    standalone,
    usesDialect,
    isHosted: (usesDialect && hook.spec.dialect !== client.id) || undefined,
    profiles: member.profiles,
  };
}

/** For each hook, the ones that must come before it, from `before` and `after` together. */
export function readConstraints(hooks: readonly Hook[], baseline: Baseline): Map<string, string[]> {
  const earlier = new Map(hooks.map(({ id }) => [id, [] as string[]]));
  for (const { id, spec } of hooks) {
    for (const key of ['before', 'after'] as const) {
      for (const other of toList(spec[key])) {
        // Ignore a constraint on a hook that a later layer removed.
        if (!baseline.hookIds.includes(other)) {
          baseline.fail(
            ['hooks', id, key],
            `"${key}" of "${id}" names "${other}", which is not a hook. ${suggestion(other, baseline.hookIds)}`,
          );
        }
        earlier.get(key === 'after' ? id : other)?.push(key === 'after' ? other : id);
      }
    }
  }
  return earlier;
}

function checkConstraint(later: ChainMember, first: ChainMember, { fail }: Baseline): void {
  const [id, other] = [later.hook.id, first.hook.id];
  const path = toList(later.hook.spec.after).includes(other) ? ['hooks', id, 'after'] : ['hooks', other, 'before'];
  const apart = [later, first].find(standaloneFields);
  if (apart)
    fail(path, `"${apart.hook.id}" is standalone on ${later.listener.event}, so it has no place in the order.`);
  if (first.listener.cleanup && rankOf(later) < rankOf(first)) {
    fail(path, `"${id}" cannot run after "${other}", which is a cleanup hook and runs last.`);
  }
}

function buildChain(
  members: readonly ChainMember[],
  event: EventName,
  client: ClientConfig,
  constraints: Map<string, string[]>,
  baseline: Baseline,
): Step[] {
  const byId = new Map(members.map((member) => [member.hook.id, member]));
  const items = members.map((member) => {
    const after = (constraints.get(member.hook.id) ?? []).filter((id) => byId.has(id));
    for (const id of after) checkConstraint(member, byId.get(id) as ChainMember, baseline);
    return { id: member.hook.id, after, rank: rankOf(member), parallel: Boolean(member.hook.spec.parallel), member };
  });
  const chain = orderChain(
    items.filter(({ member }) => !standaloneFields(member)),
    event,
    baseline.fail,
  );
  const apart = members.filter(standaloneFields);
  return [
    ...chain.map(({ member, batch }) => toStep(member, batch, client, baseline.scope)),
    ...apart.map((member, index) => toStep(member, -1 - index, client, baseline.scope)),
  ];
}

/** The folders of the profiles that a hook is limited to, by name. */
function foldersOf({ spec }: HookForm, profiles: readonly Profile[]): Step['profiles'] {
  const names = toList(spec.profiles);
  const folders = profiles.flatMap(({ name, dir }) =>
    name !== undefined && names.includes(name) ? [[name, dir]] : [],
  );
  return spec.profiles === undefined ? undefined : Object.fromEntries(folders);
}

function isFor(hook: HookForm, { id }: ClientConfig, profiles: readonly Profile[], scope: Scope): boolean {
  const { spec } = hook;
  if (spec.enabled === false || sameValue(foldersOf(hook, profiles), {})) return false;
  const { dialect } = spec;
  // hookctl can translate to Claude Code's payloads, so a hook in that dialect may name other clients too.
  const isTranslated = !dialect || (RUNTIMES[dialect].speaksCanonical && spec.clients !== undefined);
  const speaksIt = isTranslated || withGuests([dialect], scope).includes(id);
  return speaksIt && (spec.clients === undefined || toList(spec.clients).includes(id));
}

/** Injected context that is too long for all the replies that a client takes on one event. */
function contextGaps(members: readonly ChainMember[], event: EventName, { id, title }: ClientConfig): Gap[] {
  const runtime = RUNTIMES[id];
  const sized = members.filter(({ listener }) => Number.isFinite(listener.contextSize));
  const total = sized.reduce((sum, { listener }) => sum + (listener.contextSize ?? 0), 0);
  const pieces = sized.flatMap(({ listener }) => inPieces(listener.context ?? '', pieceSize(runtime)));
  const replies = runtime.wrappers.repairPlugin ? 1 + RELAY_LIMIT : 1;
  const message = `the standing rules have ${total} characters, and ${title} takes at most ${replies > 1 ? `${replies} parts of ` : ''}${pieceSize(runtime)} on ${event}. The model is asked to read the rest from a file. Shorten the rules.`;
  return packContext(pieces, runtime.contextLimit).length > replies
    ? sized.map(({ hook }) => ({ client: id, hook: hook.id, event, message }))
    : [];
}

/** One client's chains, and what that client cannot do. */
export function buildChains(
  hooks: readonly Hook[],
  client: ClientConfig,
  profiles: readonly Profile[],
  constraints: Map<string, string[]>,
  baseline: Baseline,
) {
  const members = hooks
    .flatMap(({ forms }) => forms)
    .filter((hook) => isFor(hook, client, profiles, baseline.scope))
    .flatMap((hook) => hook.listeners.map((listener) => ({ hook, listener, profiles: foldersOf(hook, profiles) })));
  const chains: EventChains = {};
  const gaps: Gap[] = [];
  for (const event of new Set([...KNOWN_EVENTS.map(asEvent), ...members.map(({ listener }) => listener.event)])) {
    const own = members.filter(({ listener }) => listener.event === event);
    const steps = buildChain(own, event, client, constraints, baseline);
    gaps.push(...contextGaps(own, event, client));
    for (const { hook, listener } of own)
      gaps.push(...toList(listener.flaws).map((message) => ({ client: client.id, hook: hook.id, event, message })));
    const carried = steps.filter((step) => {
      const { runs, limits } = supportOf(client, event, step);
      gaps.push(...limits.map((message) => ({ client: client.id, hook: step.id, event, message })));
      return runs;
    });
    if (carried.length > 0) chains[event] = carried;
  }
  return { chains, gaps };
}
