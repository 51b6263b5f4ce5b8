// A hook may differ by client and by event. Its `clients` and its `on` are then maps, whose values have the keys that differ.

import { isObject, type JsonObject } from '../support/json.js';
import type { ClientId } from './clients.js';
import type { HookSpec } from './hook-spec.js';

/** The keys that may differ. They are those that an entry shows. */
export const FORM_KEYS = [
  'match',
  'run',
  'dialect',
  'timeout',
  'statusMessage',
  'onFailure',
  'standalone',
  'parallel',
] as const;

/** The values that say the same as a missing key. With one, a form can do without what the others share. */
export const NEUTRAL: JsonObject = { match: '*', onFailure: 'warn', standalone: false, parallel: false };

type OnEvent = Pick<HookSpec, (typeof FORM_KEYS)[number]>;
type Events = HookSpec['on'] | Record<string, OnEvent | null>;

export interface WrittenHook extends Omit<HookSpec, 'on' | 'clients'> {
  on?: Events;
  clients?: HookSpec['clients'] | Partial<Record<ClientId, (OnEvent & { on?: Events }) | null>>;
}

/** A hook as it is on some of its clients and events. */
export interface Form {
  spec: HookSpec;
  /** The path, from the hook, at which each key is written. */
  places: Record<string, string[]>;
}

function split(form: Form, key: 'on' | 'clients'): Form[] {
  const map = form.spec[key];
  if (!isObject(map)) return [form];
  const at = form.places[key] ?? [key];
  const forms = Object.entries(map as JsonObject).map(([name, keys]) => {
    const own = isObject(keys) ? keys : {};
    const places = Object.fromEntries(Object.keys(own).map((each) => [each, [...at, name, each]]));
    return { spec: { ...form.spec, ...own, [key]: name }, places: { ...form.places, ...places, [key]: [...at, name] } };
  });
  return forms.length > 0 ? forms : [{ ...form, spec: { ...form.spec, [key]: [] } }];
}

export const formsOf = (hook: WrittenHook): Form[] =>
  split({ spec: hook as HookSpec, places: {} }, 'clients').flatMap((form) => split(form, 'on'));

/** Where a form's key is written, or would be. */
export const placeIn = ({ places }: Form, [key, ...rest]: readonly (string | number)[]) =>
  key === undefined ? [] : [...(places[key] ?? [String(key)]), ...rest.map(String)];
