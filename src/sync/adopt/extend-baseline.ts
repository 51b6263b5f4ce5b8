// `init --template`, `--extends` and `--client` where a baseline exists.

import type { Draft } from '../../baseline/edit.js';
import { CLIENTS } from '../../clients/index.js';
import { editText, readBytes } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import { allSteps, type Scope } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { isEjected } from '../../store/ejection.js';
import { someOf } from '../../support/text.js';
import { addClients } from './add-clients.js';
import { addLayers } from './add-layers.js';
import { addTemplate } from './add-template.js';
import type { Adoption } from './adoption.js';
import { type ClientImport, importClient } from './import.js';
import { readLayers } from './layers.js';
import { type InitRequest, linkedOut } from './new-baseline.js';
import { racingEvents } from './ordering.js';
import { templateFiles, templateFor } from './starter-files.js';

const IDS_NAMED = 8;
const listed = (ids: readonly string[]) =>
  someOf(
    ids.map((id) => `"${id}"`),
    IDS_NAMED,
  );
const stepsOn = ({ chains }: Plan, client: ClientId) => allSteps({ [client]: chains[client] }).map(({ step }) => step);

/** What becomes of the hooks that the baseline had, on a client that is new to it. */
function reachOn(client: ClientId, earlier: Plan, plan: Plan): string[] {
  const { title } = CLIENTS[client];
  const steps = stepsOn(plan, client);
  const ids = earlier.hooks.filter(({ spec }) => spec.enabled !== false).map(({ id }) => id);
  const gained = ids.filter((id) => steps.some((step) => step.id === id && !step.usesDialect));
  const kept = ids.filter((id) => !gained.includes(id) && steps.some((step) => step.id === id));
  const absent = ids.filter((id) => !gained.includes(id) && !kept.includes(id));
  return [
    gained.length > 0 &&
      `Now also run on ${title}: ${listed(gained)}. To keep one from it, give that hook "clients: [${earlier.clients.join(', ')}]".`,
    kept.length > 0 && `Run on ${title} as before, from the entries that it had: ${listed(kept)}.`,
    absent.length > 0 &&
      `Not run on ${title}, because of their "clients", their "dialect" or their events: ${listed(absent)}.`,
  ].filter((line) => line !== false);
}

/** The hooks that a client ran itself, and that hookctl runs from now on. */
function movedIntoChains(earlier: Plan, plan: Plan): string[] {
  const moved = allSteps(earlier.chains).filter(
    ({ client, event, step }) =>
      step.direct && plan.chains[client]?.[event]?.some(({ id, direct }) => id === step.id && !direct),
  );
  const ids = [...new Set(moved.map(({ step }) => step.id))];
  return ids.length > 0 ? [`From now on hookctl runs ${listed(ids)}. \`hookctl list\` says why.`] : [];
}

/** The baseline with a template, layers and these clients. Writes nothing, and has no writes if the baseline has it all. */
export async function extendBaseline(scope: Scope, request: InitRequest): Promise<Adoption> {
  const template = templateFor(scope, request.template);
  const earlier = loadPlan(scope);
  const templates = new Map(templateFiles(scope, template).writes.map(({ path, after }) => [path, String(after)]));
  const planOf = (draft: Draft) => loadPlan(scope, { draft, templates });
  const { file, layers } = earlier.baseline;
  const original = { file, text: layers.at(-1)?.text ?? '' };

  const imports: ClientImport[] = [];
  const inherited = readLayers(request.layers ?? [], { file, scope });
  // A client that a layer names gets hookctl's entries, unless the baseline turns it off.
  const named = inherited.clients.filter((id) => earlier.baseline.value.clients?.[id] !== false);
  for (const id of new Set([...(request.clients ?? []), ...named]))
    if (!earlier.clients.includes(id)) imports.push(await importClient(CLIENTS[id], scope, request));
  const withClients =
    imports.length > 0
      ? addClients(earlier, original, imports, request, planOf)
      : { draft: original, hooks: [], notes: [] };
  const withLayers = addLayers(planOf(withClients.draft), withClients.draft, inherited.names);
  const withTemplate = template && addTemplate(planOf(withLayers), withLayers, template);
  const draft = withTemplate?.draft ?? withLayers;
  const files = templateFiles(scope, withTemplate?.template);

  const plan = planOf(draft);
  const before = readBytes(file);
  const own =
    draft.text === original.text
      ? []
      : [{ path: file, before, after: editText(before, file, () => draft.text), changes: [] }];
  const writes = [...files.writes, ...own];
  return {
    draft,
    writes,
    imports,
    hooks: withClients.hooks,
    offers: imports.flatMap(({ offers }) => offers),
    racing: request.ordered ? [] : racingEvents(imports),
    added: [
      ...imports.map(({ client }) => client.title),
      ...(withLayers === withClients.draft ? [] : inherited.names),
      ...(template ? [`the template "${template.name}"`] : []),
    ],
    notes: [
      ...imports.flatMap((each) => [...reachOn(each.client.id, earlier, plan), ...linkedOut(each, scope)]),
      ...withClients.notes,
      ...(withTemplate?.notes ?? []),
      ...files.notes,
      ...movedIntoChains(earlier, plan),
      ...(writes.length > 0 && isEjected(scope) ? ['The baseline was ejected, and this turns it on again.'] : []),
    ],
  };
}
