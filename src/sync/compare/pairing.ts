// Keeps a write from pairing an endpoint with a credential that the user has not used it with.

import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import type { FileState } from '../../store/file-states.js';
import { formatDotted } from '../../support/dotted.js';
import {
  canonical,
  type Json,
  type JsonObject,
  sameValue,
  uniqueValues,
  valueAt,
  withValue,
  withValues,
} from '../../support/json.js';
import { shortHash } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { type Connection, connectionsIn, NO_CONNECTION, type Side } from '../connections.js';

type Seen = NonNullable<FileState['connections']>;

const PAIRS_KEPT = 20;
const SIDES: Side[] = ['endpoint', 'credential'];

const hashOf = (value: unknown) => shortHash(canonical(value));

const withChanges = (value: JsonObject, changes: readonly Change[]) =>
  withValues(
    value,
    changes.flatMap(({ target }): [string[], Json | undefined][] =>
      target.type === 'key' ? [[target.path, target.value]] : [],
    ),
  );

/** The connections of one file, and the pairs that it is known to have had. */
export class Pairing {
  private readonly beside: Map<string, Connection>[];
  private readonly seen: Seen;
  private readonly applied: JsonObject;

  constructor(
    private readonly desired: DesiredData | DesiredOverrides,
    state: FileState | undefined,
    lastGood: () => JsonObject | undefined,
  ) {
    const { client, path, profile } = desired;
    this.applied = state && 'pins' in state.applied ? wantedValues(state.applied) : {};
    const values = client && CLIENTS[client].stakes.valuesBeside?.(path, profile ? 'user' : 'project');
    this.beside = (values ?? []).map((value) => connectionsIn(value, client));
    // Without a record, the last good text tells what this file had, and nothing tells what the others had.
    this.seen =
      state?.connections ??
      Object.fromEntries([...this.of(lastGood() ?? {})].map(([name, own]) => [name, [this.pairOf(own, [])]]));
  }

  private of = (value: JsonObject) => connectionsIn(value, this.desired.client);

  private others = (name: string) => this.beside.flatMap((connections) => connections.get(name) ?? []);

  private pairOf = ({ endpoint, credential }: Connection, others: readonly Connection[]) =>
    [endpoint, credential, others].map(hashOf).join(' ');

  private isKnown = (name: string, own: Connection) =>
    Boolean(this.seen[name]?.includes(this.pairOf(own, this.others(name))));

  /** The hashes of the other side that this side has been seen with. */
  private partnersOf(name: string, own: Connection, side: Side): string[] {
    const [at, other] = side === 'endpoint' ? [0, 1] : [1, 0];
    const pairs = (this.seen[name] ?? []).map((pair) => pair.split(' '));
    return pairs.filter((pair) => pair[at] === hashOf(own[side])).map((pair) => pair[other] ?? '');
  }

  /** Whether the value that a change replaces, if any, is one that the baseline had asked for. */
  private replacesOwn = ({ target, live }: Change) =>
    live === undefined || (target.type === 'key' && sameValue(live, valueAt(this.applied, target.path)));

  private isSafe(name: string, live: Connection, next: Connection, changes: readonly Change[]): boolean {
    const [side, second] = SIDES.filter((each) => !sameValue(live[each], next[each]));
    const isAsked = changes.every(({ origin }) => origin === 'baseline');
    if (!side || (second && isAsked)) return true;
    if (second) return false;
    if (this.isKnown(name, next)) return true;
    const other = side === 'endpoint' ? 'credential' : 'endpoint';
    const partners = this.partnersOf(name, next, side);
    const isAlone = [live, ...this.others(name)].every((each) => each[other].length === 0);
    if (isAlone) return next[side].length === 0 || partners.every((hash) => hash === hashOf([]));
    // The baseline may move to a new address, or give its own endpoint a credential.
    const wanted = this.of(wantedValues(this.desired)).get(name) ?? NO_CONNECTION;
    const isNew = partners.length === 0 && next[side].length > 0;
    const isOwn = side === 'endpoint' ? changes.every(this.replacesOwn) : sameValue(live.endpoint, wanted.endpoint);
    return isAsked && isNew && isOwn;
  }

  /** The names of the connections that a change alters. */
  private touchedBy({ target, live }: Change): string[] {
    if (target.type !== 'key') return [];
    const [before, after] = [live, target.value].map((value) => this.of(withValue({}, target.path, value)));
    const names = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]);
    return [...names].filter((name) => !sameValue(before?.get(name), after?.get(name)));
  }

  /** Names each change's connection, and withholds those that would make a new pair. */
  judge(value: JsonObject, changes: readonly Change[]): void {
    const touching = new Map<string, Change[]>();
    for (const change of changes.filter(({ kept }) => !kept))
      for (const name of this.touchedBy(change)) touching.set(name, [...(touching.get(name) ?? []), change]);
    const connections = touching.size > 0 ? this.of(value) : undefined;
    for (const [name, own] of touching) {
      const live = connections?.get(name) ?? NO_CONNECTION;
      const next = this.of(withChanges(value, own)).get(name) ?? NO_CONNECTION;
      const withheld = this.isSafe(name, live, next, own) ? undefined : this.explain(name, live);
      for (const change of own) Object.assign(change, { connection: name }, withheld && { withheld, kept: true });
    }
  }

  private explain(name: string, live: Connection): string {
    const keys = [live, ...this.others(name)].flatMap(({ credential }) =>
      credential.map(([path]) => formatDotted(path)),
    );
    const now = this.desired.client && this.others(name).length > 0 ? ', also in the files beside it' : '';
    const which = keys.length > 0 && now === '' ? ` (${someOf(keys, 2)})` : '';
    return `the endpoint or the credential${which} of ${name} has been replaced or removed${now}, and restoring one half would send a credential to another's endpoint`;
  }

  /**
   * `next` with each connection that nobody has used as it is in `now`. Undefined when it has none. `earlier` is a value
   * that the file once had, which vouches for a connection unless a part of that is in another file.
   */
  withoutNewPairs(next: JsonObject, now: JsonObject, earlier: JsonObject): JsonObject | undefined {
    const [wanted, present, past] = [this.of(next), this.of(now), this.of(earlier)];
    const names = [...new Set([...wanted.keys(), ...present.keys()])].filter((name) => {
      const own = wanted.get(name) ?? NO_CONNECTION;
      const others = this.others(name);
      const isPair = SIDES.every((side) => [own, present.get(name), ...others].some((each) => each?.[side].length));
      const isAsBefore = others.length === 0 && sameValue(own, past.get(name) ?? NO_CONNECTION);
      return isPair && !isAsBefore && !sameValue(own, present.get(name) ?? NO_CONNECTION) && !this.isKnown(name, own);
    });
    const settingsOf = (connections: Map<string, Connection>) =>
      names.flatMap((name) => SIDES.flatMap((side) => connections.get(name)?.[side] ?? []));
    if (names.length === 0) return undefined;
    return withValues(next, [
      ...settingsOf(wanted).map(([path]) => [path, undefined] as const),
      ...settingsOf(present),
    ]);
  }

  /** Whether both halves of a connection differ between two values, as after a switch of provider. */
  isSwitched(before: JsonObject, now: JsonObject): boolean {
    const [first, second] = [this.of(before), this.of(now)];
    const differs = (name: string, side: Side) =>
      !sameValue(first.get(name)?.[side] ?? [], second.get(name)?.[side] ?? []);
    return [...first.keys(), ...second.keys()].some((name) => SIDES.every((side) => differs(name, side)));
  }

  /**
   * The record after a sync. Between starts, the user may be halfway through an edit of both halves, so only the
   * connections that the sync dealt with are noted then.
   */
  remember(value: JsonObject, changes: readonly Change[], written: readonly Change[], isFull: boolean): Seen {
    const dealtWith = [...written, ...changes.filter(({ withheld }) => withheld)].map(({ connection }) => connection);
    const seen = { ...this.seen };
    const [before, after] = [this.of(value), this.of(withChanges(value, written))];
    for (const name of new Set([before, after, ...this.beside].flatMap((connections) => [...connections.keys()]))) {
      if (!isFull && !dealtWith.includes(name)) continue;
      const pairs = [before, after].map((each) => this.pairOf(each.get(name) ?? NO_CONNECTION, this.others(name)));
      seen[name] = uniqueValues([...(seen[name] ?? []), ...pairs].reverse())
        .slice(0, PAIRS_KEPT)
        .reverse();
    }
    return seen;
  }
}
