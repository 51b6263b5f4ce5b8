// Keeps a write from pairing an endpoint with a credential that the user has not used it with.

import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import type { Binding, FileState } from '../../store/file-states.js';
import {
  canonical,
  type Json,
  type JsonObject,
  sameValue,
  valueAt,
  withValue,
  withValues,
} from '../../support/json.js';
import { shortHash } from '../../support/paths.js';
import { type Connection, connectionsIn, NO_CONNECTION, SIDES, type Side } from '../connections.js';
import { withoutHusks } from './apply-changes.js';
import { hashOf, judgeWrite, type Neighbour, pairHash } from './pair-rules.js';
import { byConnection, withhold } from './withhold.js';

/** In the place of a hash, so that no value matches it. */
const UNBOUND = 'unbound';

const withChanges = (value: JsonObject, changes: readonly Change[]) =>
  withValues(
    value,
    changes.flatMap(({ target }): [string[], Json | undefined][] =>
      target.type === 'key' ? [[target.path, target.value]] : [],
    ),
  );

const sidesOf = (parts: readonly Connection[]) => ({
  endpoint: hashOf('endpoint', parts),
  credential: hashOf('credential', parts),
});

const digestOf = (value: unknown) => shortHash(canonical(value));

/** The connections of one file, and the halves that belong together in each. */
export class Pairing {
  private readonly neighboursOf: (name: string) => Neighbour[];
  private readonly bindings: Map<string, Binding>;
  private readonly wanted: Map<string, Connection>;

  constructor(
    private readonly desired: DesiredData | DesiredOverrides,
    state: FileState | undefined,
    lastGood: () => JsonObject | undefined,
  ) {
    this.neighboursOf = this.readNeighbours();
    this.wanted = this.of(wantedValues(desired));
    const applied = state && 'pins' in state.applied ? wantedValues(state.applied) : {};
    this.bindings = new Map(
      state?.bindings ? Object.entries(state.bindings) : this.bindingsIn(lastGood() ?? {}, applied),
    );
  }

  private of = (value: JsonObject) => connectionsIn(value, this.desired.client);

  private readNeighbours(): (name: string) => Neighbour[] {
    const { client, path, profile } = this.desired;
    const files = (client && CLIENTS[client].stakes.valuesBeside?.(path, profile ? 'user' : 'project')) ?? [];
    const read = files.map(({ value, ...place }) => ({ place, connections: this.of(value) }));
    return (name) =>
      read.flatMap(({ place, connections }) => {
        const connection = connections.get(name);
        return connection ? { ...connection, ...place } : [];
      });
  }

  /** What outranks a user's file is a project's, and differs from one session to the next. */
  private lasting = (neighbours: readonly Neighbour[]) =>
    neighbours.filter(({ outranks }) => !outranks || !this.desired.profile);

  /** Without a record, the last good text tells what this file had, and nothing tells what the others had. */
  private bindingsIn(good: JsonObject, applied: JsonObject): [string, Binding][] {
    const [had, asked] = [this.of(good), this.of(applied)];
    return (sameValue(good, {}) ? [] : [...new Set([...had.keys(), ...asked.keys()])]).map((name) => {
      const [own = NO_CONNECTION, named = NO_CONNECTION] = [had.get(name), asked.get(name)];
      const agrees = SIDES.every((side) => named[side].every(([path, value]) => sameValue(valueAt(good, path), value)));
      const sides = agrees ? sidesOf([own]) : { endpoint: UNBOUND, credential: UNBOUND };
      return [name, { ...sides, wanted: digestOf(named), seen: pairHash([own]) }];
    });
  }

  /** The names of the connections that a change alters. */
  private touchedBy({ target, live, pinned }: Change): string[] {
    if (target.type !== 'key') return [];
    const [before, after] = [live, target.value].map((value) => this.of(withValue({}, target.path, value)));
    const partOf = (own = NO_CONNECTION) => (pinned ? { ...own, model: [] } : own);
    const names = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]);
    return [...names].filter((name) => !sameValue(partOf(before?.get(name)), partOf(after?.get(name))));
  }

  /** Names each change's connections, and marks all changes of those that would make a new pair. */
  judge(value: JsonObject, changes: readonly Change[]): void {
    for (const change of changes.filter(({ kept }) => !kept)) {
      const names = this.touchedBy(change);
      if (names.length > 0) change.connections = names;
    }
    const touching = byConnection(changes);
    if (touching.size === 0) return;
    const [before, after] = [this.of(value), this.of(withChanges(value, [...touching.values()].flat()))];
    for (const [name, own] of touching) {
      const [live = NO_CONNECTION, next = NO_CONNECTION, wanted = NO_CONNECTION] = [before, after, this.wanted].map(
        (each) => each.get(name),
      );
      const [neighbours, binding] = [this.neighboursOf(name), this.bindings.get(name)];
      const { withheld, exposes } = judgeWrite({ name, live, next, wanted, neighbours, binding, changes: own });
      if (withheld) withhold(own, changes, withheld);
      const movesEndpoint = ({ target, live: old }: Change) =>
        target.type === 'key' &&
        [target.value, old].some((each) => this.of(withValue({}, target.path, each)).get(name)?.endpoint.length);
      for (const change of exposes ? own.filter(movesEndpoint) : []) change.exposes = exposes;
    }
    for (const change of changes.filter(({ withheld }) => withheld)) change.exposes = undefined;
  }

  /**
   * `next` with each connection that nobody has used as it is in `now`. Undefined when it has none. `earlier` is a value
   * that the file once had, and `replacement` is what hookctl then wrote over it. They vouch for a connection unless a
   * part of that is in another file, and has changed.
   */
  withoutNewPairs(
    next: JsonObject,
    now: JsonObject,
    earlier: JsonObject,
    replacement?: JsonObject,
  ): JsonObject | undefined {
    const all = [next, now, earlier, replacement ?? {}].map(this.of);
    const formsOf = (name: string) => all.map((each) => each.get(name) ?? NO_CONNECTION);
    const isSame = (a = NO_CONNECTION, b = NO_CONNECTION) => pairHash([a]) === pairHash([b]);
    const unused = [...new Set(all.slice(0, 2).flatMap((each) => [...each.keys()]))].filter((name) => {
      const [own = NO_CONNECTION, present = NO_CONNECTION, past, written] = formsOf(name);
      const [others, binding] = [this.lasting(this.neighboursOf(name)), this.bindings.get(name)];
      const isBound = (each: Connection) => SIDES.every((side) => binding?.[side] === hashOf(side, [each, ...others]));
      const isPair = SIDES.every((side) => hashOf(side, [own, present, ...others]));
      const isAsBefore = isSame(own, past) && (others.length === 0 || (isSame(present, written) && isBound(present)));
      const isKnown = isBound(own) || binding?.seen === pairHash([own, ...others]);
      return isPair && !isAsBefore && !isSame(own, present) && !isKnown;
    });
    if (unused.length === 0) return undefined;
    const settingsAt = (index: number) => unused.flatMap((name) => Object.values(formsOf(name)[index] ?? {}).flat());
    const removed = settingsAt(0).map(([path]) => path);
    const value = withValues(next, [...removed.map((path) => [path, undefined] as const), ...settingsAt(1)]);
    return withoutHusks(value, removed, () => false);
  }

  /** Whether both halves of a connection differ between two values, as after a switch of provider. */
  isSwitched(before: JsonObject, now: JsonObject): boolean {
    const [first, second] = [this.of(before), this.of(now)];
    const differs = (name: string, side: Side) =>
      !sameValue(first.get(name)?.[side] ?? [], second.get(name)?.[side] ?? []);
    return [...first.keys(), ...second.keys()].some((name) => SIDES.every((side) => differs(name, side)));
  }

  /**
   * The record after a sync. A pair that is merely seen binds nothing, since the user may be halfway through a switch.
   * The other files are read again, because the same sync may have written them.
   */
  remember(value: JsonObject, changes: readonly Change[], written: readonly Change[]): Record<string, Binding> {
    const [before, after] = [this.of(value), this.of(withChanges(value, written))];
    const [touching, done, neighboursOf] = [byConnection(changes), new Set(written), this.readNeighbours()];
    const declared = (this.desired.client && CLIENTS[this.desired.client].stakes.connections) ?? [];
    const names = new Set([...after.keys(), ...this.wanted.keys(), ...declared.map(({ name }) => name)]);
    const bindings = [...names].flatMap((name): [string, Binding][] => {
      const [live = NO_CONNECTION, own = NO_CONNECTION, named = NO_CONNECTION] = [before, after, this.wanted].map(
        (each) => each.get(name),
      );
      const [neighbours, last, due = []] = [neighboursOf(name), this.bindings.get(name), touching.get(name)];
      const [now, wanted] = [sidesOf([own, ...neighbours]), digestOf(named)];
      const seen = pairHash([own, ...this.lasting(neighbours)]);
      const agrees = due.every((change) => done.has(change));
      const isApplied = pairHash([live]) !== pairHash([own]);
      const replaced = isApplied ? pairHash([live, ...this.neighboursOf(name)]) : last?.replaced;
      const isPromoted = due.length === 0 && last?.wanted !== wanted;
      // When a whole connection has gone, its halves stay bound, since an undo may bring one back into the baseline.
      const { endpoint, credential } = last && !now.endpoint && !now.credential ? last : now;
      if (agrees && (!last || isApplied || isPromoted))
        return [[name, { endpoint, credential, wanted, seen, replaced }]];
      if (!last) return [];
      // Once the baseline's half has had a partner, it is not restored alone.
      const bound = (side: Side, other: Side) =>
        !last[side] && now[side] && named[other].length > 0 ? UNBOUND : last[side];
      const isLeft =
        due.some(({ withheld, origin }) => withheld && origin === 'live') && !due.some(({ exposes }) => exposes);
      return [
        [
          name,
          {
            endpoint: bound('endpoint', 'credential'),
            credential: bound('credential', 'endpoint'),
            wanted: agrees ? wanted : last.wanted,
            seen,
            replaced,
            left: isLeft ? hashOf('endpoint', [own]) : undefined,
          },
        ],
      ];
    });
    return Object.fromEntries(bindings);
  }
}
