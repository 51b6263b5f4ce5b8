// Adds clients to a baseline that exists. Every entry stays as it is, on the new clients and on the old ones.

import { type Draft, editBaseline } from '../../baseline/edit.js';
import { withGuests } from '../../clients/runtimes.js';
import type { ClientId } from '../../model/clients.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { allSteps } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { compact, isObject, type JsonObject, toList, valueAt, withValues } from '../../support/json.js';
import { jobOf } from '../naming/job.js';
import { entryOf, type FoundEntry, gatherHooks } from './gather-hooks.js';
import { type ClientImport, forClients } from './import.js';
import { entriesOf, type InitRequest, untranslated } from './new-baseline.js';
import type { Edit } from './profile-edits.js';

const jobKey = (spec: HookSpec) => jobOf(entryOf(spec)).key;

function clientEdits({ baseline, clients }: Plan, imports: readonly ClientImport[]): Edit[] {
  // The default client counts only while the baseline names none.
  const unnamed = clients.filter((id) => baseline.value.clients?.[id] === undefined);
  return [
    ...unnamed.map((id): Edit => [['clients', id], {}]),
    ...imports.map(
      ({ client, settings }): Edit => [
        ['clients', client.id],
        { mode: 'merge', ...(Object.keys(settings).length > 0 && { settings }) },
      ],
    ),
  ];
}

/** A new guest has been running its host's plain entries, and goes on doing so. */
function hostedHooks(plan: Plan, enrolled: readonly ClientId[]) {
  const { scope, hooks, chains, clients, baseline } = plan;
  const hosts = clients.filter((host) =>
    withGuests([host], scope).some((id) => enrolled.includes(id) && !clients.includes(id)),
  );
  return hosts.flatMap((host) => {
    const direct = new Set(allSteps({ [host]: chains[host] }).flatMap(({ step }) => (step.direct ? step.id : [])));
    return hooks.flatMap(({ id, spec, forms }) => {
      if (!direct.has(id) || spec.required || forms.some((form) => form.spec.dialect === host)) return [];
      const isByClient = isObject(valueAt(baseline.value as JsonObject, ['hooks', id, 'clients']));
      const readers = spec.clients
        ? withGuests(toList(spec.clients), scope).filter((each) => enrolled.includes(each))
        : enrolled;
      const { dialect, clients: limit } = forClients({}, host, { enrolled: readers, scope, isShared: true });
      const edits: Edit[] = isByClient
        ? [[['hooks', id, 'clients', host, 'dialect'], dialect]]
        : [
            [['hooks', id, 'dialect'], dialect],
            [['hooks', id, 'clients'], limit ?? (spec.clients && [...readers])],
          ];
      return { id, hook: { ...spec, dialect }, edits };
    });
  });
}

/** A script that a new client has an entry for must not reach it through the baseline's hook too. */
function limitEdits({ hooks, clients: enrolled, chains }: Plan, entries: readonly FoundEntry[]): Edit[] {
  const jobs = entries.map(({ client, spec }) => ({ client, key: jobKey(spec) }));
  return hooks.flatMap(({ id, spec }): Edit[] => {
    const key = !spec.use && !spec.required && jobKey(spec);
    const isTranslated = (client: ClientId) =>
      allSteps({ [client]: chains[client] }).some(({ step }) => step.id === id && !step.usesDialect);
    const having = jobs.filter((job) => job.key === key && isTranslated(job.client)).map(({ client }) => client);
    return having.length > 0
      ? [[['hooks', id, 'clients'], toList(spec.clients ?? enrolled).filter((each) => !having.includes(each))]]
      : [];
  });
}

/** `planOf` compiles a draft. */
export function addClients(
  plan: Plan,
  draft: Draft,
  imports: readonly ClientImport[],
  request: InitRequest,
  planOf: (draft: Draft) => Plan,
) {
  const { scope } = plan;
  const edited = (from: Draft, edits: readonly Edit[]) =>
    editBaseline(
      from,
      (own) => withValues(own, edits),
      (path, key) => (path.length === 0 && key === 'clients' ? 'hooks' : undefined),
    );
  const enrolled = [...plan.clients, ...imports.map(({ client }) => client.id)];
  const entries = imports.flatMap((each) => entriesOf(each, request, { enrolled, scope }));
  const hosted = hostedHooks(plan, enrolled);
  const named = edited(draft, [...clientEdits(plan, imports), ...hosted.flatMap(({ edits }) => edits)]);
  const limited = edited(named, limitEdits(planOf(named), entries));

  const around = { scope, enrolled, takenIds: plan.baseline.hookIds, plan: planOf(limited) };
  function withEntries(found: readonly FoundEntry[]) {
    const hooks = gatherHooks(found, around);
    return {
      hooks,
      draft: edited(
        limited,
        hooks.map(({ id, hook }) => [['hooks', id], compact(hook as JsonObject)]),
      ),
    };
  }
  // Beside hooks that run in order, an entry stays a plain one only if it is outside that order.
  const first = withEntries(entries);
  const { chains, baseline } = planOf(first.draft);
  const chained = first.hooks.flatMap(({ id, found }) =>
    found.filter(
      ({ client, spec }) =>
        spec.parallel &&
        !baseline.record &&
        toList(spec.on).some((event) => chains[client]?.[event]?.some((step) => step.id === id && !step.direct)),
    ),
  );
  const apart = ({ spec: { parallel, ...spec }, ...entry }: FoundEntry) => ({
    ...entry,
    spec: { ...spec, standalone: true },
  });
  const { hooks, draft: result } =
    chained.length > 0 ? withEntries(entries.map((each) => (chained.includes(each) ? apart(each) : each))) : first;
  return { draft: result, hooks, notes: untranslated([...hosted, ...hooks], enrolled, scope) };
}
