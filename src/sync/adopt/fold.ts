// Writes the forms of one hook as one hook: what they share once, and the rest under each client or event.

import { asEvent, rulesOf } from '../../model/events.js';
import { FORM_KEYS, NEUTRAL, type WrittenHook } from '../../model/hook-forms.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { canonical, compact, groupBy, type Json, type JsonObject, sameValue, toList } from '../../support/json.js';

const SHAREABLE = FORM_KEYS.filter((key) => key !== 'dialect');

export const audienceOf = ({ clients, dialect }: HookSpec) => canonical([clients && toList(clients), dialect]);

/** The value that most have, if the others can override it. */
function usual(values: readonly (Json | undefined)[]): Json | undefined {
  const most = [...groupBy(values, canonical).values()].find(({ length }) => length * 2 > values.length);
  return values.includes(undefined) ? undefined : most?.[0];
}

const valueIn = (form: JsonObject, key: string) => form[key] ?? NEUTRAL[key];

/** The keys to write above these forms. Those in `kept` stay where they can. */
function shared(forms: readonly JsonObject[], kept: JsonObject = {}): JsonObject {
  const choose = (key: string) => {
    const values = forms.map((form) => valueIn(form, key));
    return values.includes(undefined) ? undefined : (kept[key] ?? usual(values));
  };
  return compact(Object.fromEntries(SHAREABLE.map((key) => [key, choose(key)])));
}

/** The keys of `form` that differ from those above it. */
const beyond = (form: JsonObject, above: JsonObject) =>
  Object.fromEntries(Object.entries(form).filter(([key, value]) => !sameValue(value, valueIn(above, key))));

function eventsOf(forms: readonly JsonObject[], above: JsonObject): Json {
  const events = forms.map((form) => [String(form.on), beyond(shared([form]), above)] as const);
  if (events.some(([, own]) => Object.keys(own).length > 0)) return Object.fromEntries(events);
  return events.length > 1 ? events.map(([event]) => event) : (events[0]?.[0] ?? []);
}

/** `parallel` means nothing to a hook that is outside the order, so that one need not differ in it. */
function alikeInParallel(forms: HookSpec[]): HookSpec[] {
  const isApart = ({ on, standalone }: HookSpec) => standalone || rulesOf(asEvent(String(on))).unmerged;
  const allMay = forms.some(({ parallel }) => parallel) && forms.every((form) => form.parallel || isApart(form));
  return allMay ? forms.map((form) => ({ ...form, parallel: true })) : forms;
}

/** No two of `specs` may run on the same event of the same client. `earlier` is how the hook is written now. */
export function fold(specs: readonly HookSpec[], earlier: WrittenHook = {}): WrittenHook {
  const [first = {}] = specs;
  if (specs.length === 1) return first;
  const kept = earlier as JsonObject;
  const forms = alikeInParallel(
    specs.flatMap((spec) => toList(spec.on).map((on) => ({ ...spec, on }))),
  ) as JsonObject[];
  const top = Object.fromEntries(
    Object.entries(shared(forms, kept)).filter(([key, value]) => key in kept || value !== NEUTRAL[key]),
  );
  const { clients, dialect, profiles } = first;
  if (specs.every((spec) => audienceOf(spec) === audienceOf(first)))
    return compact({ on: eventsOf(forms, top), ...top, dialect, clients: kept.clients ?? clients, profiles });

  const ofClients = forms.flatMap((form) => toList(form.clients ?? form.dialect).map((client) => ({ client, form })));
  const sections = [...groupBy(ofClients, ({ client }) => String(client))].map(([client, list]) => {
    const own = list.map(({ form }) => form);
    const keys = beyond(shared(own), top);
    return { client, on: eventsOf(own, { ...top, ...keys }), keys: compact({ ...keys, dialect: own[0]?.dialect }) };
  });
  const on = kept.on === undefined ? usual(sections.map((section) => section.on)) : sections[0]?.on;
  const byClient = sections.map((each) => [
    each.client,
    { ...(!sameValue(each.on, on) && { on: each.on }), ...each.keys },
  ]);
  return compact({ on, ...top, clients: Object.fromEntries(byClient), profiles });
}
