import { type Baseline, mergeValues } from '../baseline/load.js';
import type { ManagedSpec } from '../baseline/schema.js';
import { guestNeedsOf } from '../clients/index.js';
import { currentChains } from '../clients/profiles.js';
import type { ClientConfig } from '../clients/types/config.js';
import type { ClientId } from '../model/clients.js';
import type { DesiredData, DesiredFile, FormatName, Pin } from '../model/desired.js';
import type { EventName } from '../model/events.js';
import { byEvent } from '../model/events.js';
import type { EventChains, Step } from '../model/plan.js';
import type { PluginRule } from '../model/plugins.js';
import type { Profile } from '../model/profile.js';
import { formatDotted, parseDotted } from '../support/dotted.js';
import { realPath } from '../support/files.js';
import {
  groupBy,
  type JsonObject,
  type KeyPath,
  leaves,
  startsWithPath,
  toList,
  valueAt,
  withValues,
} from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { type EntrySource, entriesElsewhere, hookEntries, liveEntries } from './hook-entries.js';
import { subfolderEntries } from './subfolders.js';

function readPins(pins: JsonObject, section: string[], { fail }: Baseline): Pin[] {
  const all = Object.entries(pins).map(([key, value]) => ({
    key,
    value,
    path:
      parseDotted(key) ??
      fail(
        [...section, 'pins', key],
        `the pin "${key}" is not a dotted path. Write it like env.NAME, and quote a part that has dots.`,
      ),
  }));
  const byPath = groupBy(all, ({ path }) => formatDotted(path));
  for (const inner of all) {
    const outer = inner.path
      .flatMap((_key, index) => byPath.get(formatDotted(inner.path.slice(0, index + 1))) ?? [])
      .find((other) => other !== inner);
    if (outer)
      fail([...section, 'pins', inner.key], `the pin "${inner.key}" lies within the pin "${outer.key}". Keep one.`);
  }
  return all.map(({ path, value }) => ({ path, value }));
}

function readFloats(section: string[], { layers }: Baseline): KeyPath[] {
  return layers
    .flatMap((layer) => layer.floatsAt(section))
    .flatMap(([kind, key = '', ...rest]) => {
      if (kind === 'pins') return [[...(parseDotted(String(key)) ?? []), ...rest]];
      return kind === 'settings' ? [[key, ...rest]] : [];
    });
}

/** The `mode`, `settings` and `pins` of a client, or of a file under `files`. */
export function readManaged(spec: ManagedSpec, section: string[], format: FormatName, baseline: Baseline) {
  const settings = spec.settings ?? {};
  const pins = readPins(spec.pins ?? {}, section, baseline);
  const [empty] = leaves(settings).find(([, value]) => value === null && format === 'toml') ?? [];
  if (empty)
    baseline.fail(
      [...section, 'settings', ...empty],
      `${formatDotted(empty)} is empty, and TOML has no null. To keep a key absent, pin it to null.`,
    );
  const floats = format === 'toml' ? readFloats(section, baseline) : undefined;
  return { section, mode: spec.mode ?? 'merge', settings, pins, floats };
}

/** A client's `mode`, `settings` and `pins`, with those of a profile laid over them. */
function readProfileValues(client: ClientConfig, name: string | undefined, format: FormatName, baseline: Baseline) {
  const spec = baseline.value.clients?.[client.id] || {};
  const common = readManaged(spec, ['clients', client.id], format, baseline);
  const overrides = name !== undefined && spec.profiles?.[name];
  if (!overrides) return common;
  const own = readManaged(overrides, [...common.section, 'profiles', name], format, baseline);
  const inherited = common.pins.filter(({ path }) => !own.pins.some((pin) => startsWithPath(path, pin.path)));
  for (const { path } of own.pins) {
    const outer = inherited.find((pin) => startsWithPath(path, pin.path));
    if (outer)
      baseline.fail(
        [...own.section, 'pins', formatDotted(path)],
        `the pin "${formatDotted(path)}" lies within the pin "${formatDotted(outer.path)}" that all profiles have. Override that one as a whole.`,
      );
  }
  const sets = client.sets.map((set) => set.split('.'));
  return {
    section: own.section,
    mode: overrides.mode ?? common.mode,
    settings: mergeValues(common.settings, own.settings, sets),
    pins: [...inherited, ...own.pins],
    floats: common.floats?.concat(own.floats ?? []),
  };
}

/** Where in the baseline a value of a file is written. */
export function placeOf({ pins, section = [] }: DesiredData, path: KeyPath): KeyPath {
  const pin = pins.find((candidate) => startsWithPath(path, candidate.path) || startsWithPath(candidate.path, path));
  return pin ? [...section, 'pins', formatDotted(pin.path)] : [...section, 'settings', ...path];
}

const valuesOf = ({ settings, pins }: DesiredData) =>
  withValues(
    settings,
    pins.map((pin) => [pin.path, pin.value ?? undefined]),
  );

/** Refuses values that would make the client discard the file that they are written to. */
function checkValues(file: DesiredData, client: ClientConfig, { fail }: Baseline): void {
  const value = valuesOf(file);
  if (value.hooks !== undefined || file.pins.some(({ path }) => path[0] === 'hooks')) {
    fail(placeOf(file, ['hooks']), 'hooks do not go under a client. Declare them under the top-level "hooks".');
  }
  const fault = client.faults(value, file.path).find(({ loses }) => loses === 'file');
  if (fault)
    fail(
      placeOf(file, fault.path),
      `${fault.message}, for which ${client.title} would discard its whole file. ${fault.fix}`,
    );
}

/** Refuses a value in one of the client's settings files that would turn a required hook off. */
export function checkOffSwitch(
  file: DesiredData,
  { offSwitch }: ClientConfig,
  chains: EventChains,
  { fail, locate }: Baseline,
): void {
  if (!offSwitch || valueAt(valuesOf(file), offSwitch.path) !== offSwitch.value) return;
  const place = placeOf(file, offSwitch.path);
  for (const { id, required } of byEvent(chains).flatMap(([, steps]) => steps)) {
    const layer = locate(['hooks', id, 'required']).file;
    if (required && layer !== locate(place).file)
      fail(
        place,
        `hook "${id}" is required by the layer ${displayPath(layer)}, so it cannot be turned off with "${formatDotted(offSwitch.path)}". Take this out, or change that layer.`,
      );
  }
}

function checkStandalone(event: EventName, step: Step, client: ClientConfig, baseline: Baseline): void {
  const entries = toList(client.plainEntry(event, step, baseline.scope));
  const root = entries.reduce((file, entry) => client.hookFile.append(file, entry.event, [entry]), {});
  const fault = client.faults(root, client.files(baseline.scope).hooks.path).find(({ loses }) => loses !== 'event');
  if (fault)
    baseline.fail(
      ['hooks', step.id, 'standalone'],
      `${client.title} would discard hook "${step.id}": ${fault.message}. ${fault.fix}`,
    );
}

function duplicatesOf(chains: EventChains, client: ClientConfig, { scope }: Baseline): DesiredData['duplicates'] {
  return byEvent(chains).flatMap(([event, steps]) =>
    steps.flatMap((step) => toList(client.plainEntry(event, step, scope)).map((entry) => ({ ...entry, id: step.id }))),
  );
}

/** A pin that keeps hooks on also applies to the hook file, if the off switch works in that file. */
function hookFilePins({ offSwitch }: ClientConfig, pins: readonly Pin[]): Pin[] {
  if (!offSwitch?.inHookFile) return [];
  const { path, value } = offSwitch;
  const keepsOn = pins.some((pin) => formatDotted(pin.path) === formatDotted(path) && pin.value !== value);
  return keepsOn ? [{ path, value: null }] : [];
}

/** Everything that one client should find on disk. For the user's scope, call it in the profile's environment. */
export function clientFiles(
  client: ClientConfig,
  profile: Profile | undefined,
  plan: EntrySource & { plugins: readonly PluginRule[] },
  baseline: Baseline,
): DesiredFile[] {
  const { scope, plugins } = plan;
  const chains = currentChains(plan.chains, client.id);
  const { settings, hooks, overrides } = client.files(scope);
  const managed = readProfileValues(client, profile?.name, settings.format, baseline);
  const common = { kind: 'data', client: client.id, duplicates: duplicatesOf(chains, client, baseline) } as const;
  const registered = (client.isApproved ? liveEntries(client, hooks) : []).map((entry) => ({
    ...entry,
    isApproved: () => Boolean(client.isApproved?.(hooks.path, entry)),
  }));
  const options = { hasPins: managed.pins.length > 0, plugins, registered, guests: guestNeedsOf(client.id, scope) };
  const isOneFile = settings.path === hooks.path;
  const others = client.otherHookFiles?.(scope) ?? [];
  const ofHooks = hookEntries(client, chains, plan);
  const elsewhere = entriesElsewhere(client, ofHooks, [...others, ...(isOneFile ? [] : [settings])], scope);
  const placed = new Set(elsewhere.flat());
  const entries = [...ofHooks.filter((entry) => !placed.has(entry)), ...client.entries(scope, chains, options)];
  const main: DesiredData = { ...common, ...settings, ...managed, entries: isOneFile ? entries : elsewhere.at(-1) };

  checkValues(main, client, baseline);
  checkOffSwitch(main, client, chains, baseline);
  for (const [event, steps] of byEvent(chains)) {
    for (const step of steps.filter(({ standalone }) => standalone)) checkStandalone(event, step, client, baseline);
  }
  const files: DesiredFile[] = Object.entries(client.companions(scope, chains, options)).map(([path, text]) => ({
    kind: 'own',
    client: client.id,
    path,
    text,
  }));
  files.push(main);
  const onlyHooks = { ...common, mode: managed.mode, settings: {}, pins: [] };
  if (!isOneFile) files.push({ ...onlyHooks, ...hooks, entries, pins: hookFilePins(client, managed.pins) });
  files.push(...others.map((other, index) => ({ ...onlyHooks, ...other, entries: elsewhere[index] })));
  const { section, pins } = managed;
  const local = subfolderEntries(client, entries, baseline);
  if (overrides && (pins.length > 0 || local))
    files.push({ kind: 'overrides', client: client.id, ...overrides, section, pins, entries: local });
  return files.map((file) => ({ ...file, profile }));
}

/** Each client needs its own entries, so two that share a file through a link would overwrite each other's. */
export function checkSeparateFiles(files: readonly DesiredFile[], { fail }: Baseline): void {
  const seen = new Map<string, { client: ClientId; path: string }>();
  for (const { kind, client, path } of files) {
    if (kind !== 'data' || !client) continue;
    const first = seen.get(realPath(path)) ?? { client, path };
    if (first.client !== client)
      fail(
        ['clients', client],
        `${displayPath(first.path)} and ${displayPath(path)} are one file, but each client needs its own entries. Replace the link with a copy.`,
      );
    seen.set(realPath(path), first);
  }
}
