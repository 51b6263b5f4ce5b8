import { starterText } from '../../baseline/starter.js';
import { CLIENTS, DEFAULT_CLIENT } from '../../clients/index.js';
import { guestsOf } from '../../clients/runtimes.js';
import { CLIENT_IDS, type ClientId } from '../../model/clients.js';
import { asEvent, isToolEvent } from '../../model/events.js';
import { formsOf, type WrittenHook } from '../../model/hook-forms.js';
import type { Scope } from '../../model/plan.js';
import { fileLabel } from '../../model/profile.js';
import { realPath } from '../../support/files.js';
import { isIgnored } from '../../support/git.js';
import { toList } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { repositoryOf } from '../../support/repository.js';
import { shellQuote, someOf } from '../../support/text.js';
import type { Adoption } from './adoption.js';
import { type FoundEntry, gatherHooks } from './gather-hooks.js';
import { type ClientImport, forClients, importClient } from './import.js';
import { readLayers } from './layers.js';
import type { Choice } from './offers.js';
import { inOrder, racingEvents } from './ordering.js';
import { create, ownFiles, templateFor } from './starter-files.js';

export interface InitRequest extends Choice {
  clients?: ClientId[];
  template?: string;
  layers?: string[];
  ordered?: boolean;
}

const hasHooks = ({ hooks }: ClientImport) => hooks.length > 0;
const hasSettings = ({ settings }: ClientImport) => Object.keys(settings).length > 0;
const hasOffers = ({ offers }: ClientImport) => offers.length > 0;
const offersHooks = ({ offers }: ClientImport) => offers.some(({ entry }) => entry);

/**
 * Entries in another client may need the user's approval, so settings alone enrol one only when there is no other, or
 * when the user has ticked them.
 */
function worthEnrolling(
  found: readonly ClientImport[],
  inherited: readonly ClientId[],
  { ticked }: Choice,
): ClientImport[] {
  const isDefault = ({ client }: ClientImport) => client.id === DEFAULT_CLIENT;
  const isWanted = (each: ClientImport) =>
    hasHooks(each) || inherited.includes(each.client.id) || (ticked && hasSettings(each));
  const choices = [
    found.filter((each) => isWanted(each) || (isDefault(each) && hasOffers(each))),
    found.filter(hasOffers),
    found.filter(isDefault),
  ];
  return choices.find((imports) => imports.length > 0) ?? [];
}

function passedOver({ client, left, originals }: ClientImport): string[] {
  if (Object.keys(originals).length === 0) return [];
  return [
    `${client.title} has no hooks to import, so its files are left alone. To manage it too, add "${client.id}: {}" under "clients".`,
    ...left.filter((line) => line.includes(' hook stays out')),
  ];
}

export function linkedOut({ client }: ClientImport, scope: Scope): string[] {
  const { path } = client.files(scope).hooks;
  return scope.kind === 'project' && !isInside(realPath(scope.root), realPath(path))
    ? [
        `${fileLabel(path)} now calls this project's .hookctl/run. Any other project that links to it is told that the script is missing.`,
      ]
    : [];
}

/** The settings now call a script in the baseline's folder, so that folder has to travel with them. */
async function dotfilesNote(imports: readonly ClientImport[], scope: Scope): Promise<string[]> {
  const files = scope.kind === 'user' ? imports.map(({ client }) => client.files(scope).hooks.path) : [];
  const file = files.find((path) => repositoryOf(dirname(realPath(path))));
  const top = file && repositoryOf(dirname(realPath(file)));
  if (!top || (await isIgnored(file))) return [];
  const [folder, copy] = [scope.folder, join(top, 'hookctl')].map((path) => shellQuote(path));
  const way = isInside(top, realPath(scope.folder))
    ? `Add it: git -C ${shellQuote(top)} add --force ${shellQuote(realPath(scope.folder))}`
    : `To keep it in your dotfiles, run this, and make the same link on each machine: mv ${folder} ${copy} && ln -s ${copy} ${folder}`;
  return [
    `${fileLabel(file)} is in the repository ${displayPath(top)}, and the baseline is not. A machine that gets only that repository runs your scripts, but in no order, and has no gates or repair. ${way}`,
  ];
}

/** A guest goes on giving its host's hooks its own input. */
export function untranslated(
  hooks: readonly { id: string; hook: WrittenHook }[],
  enrolled: readonly ClientId[],
  scope: Scope,
): string[] {
  return enrolled.flatMap((host) => {
    const ids = hooks
      .filter(({ hook }) =>
        formsOf(hook).some(({ spec }) => spec.dialect === host && toList(spec.on).map(asEvent).some(isToolEvent)),
      )
      .map(({ id }) => `"${id}"`);
    const guests = ids.length > 0 ? guestsOf(host, scope).filter((guest) => enrolled.includes(guest)) : [];
    return guests.map(
      (guest) =>
        `${CLIENTS[guest].title} still gives ${someOf(ids, 3)} its own input, with other names for tools and fields. For ${CLIENTS[host].title}'s input there too, remove "dialect: ${host}".`,
    );
  });
}

export const entriesOf = (
  { client, hooks }: ClientImport,
  { ordered }: InitRequest,
  among: Parameters<typeof forClients>[2],
) =>
  hooks.map(
    ({ entry, spec }): FoundEntry => ({
      client: client.id,
      entry,
      spec: forClients(ordered ? inOrder(spec) : spec, client.id, among),
    }),
  );

/** A first baseline, from the clients' files and a template. Writes nothing. */
export async function newBaseline(scope: Scope, request: InitRequest): Promise<Adoption> {
  const template = templateFor(scope, request.template);
  const file = join(scope.folder, 'baseline.yaml');
  const inherited = readLayers(request.layers ?? [], { file, scope });
  const named = request.clients?.length ? [...new Set(request.clients)] : undefined;
  const found: ClientImport[] = [];
  for (const id of named ?? CLIENT_IDS) found.push(await importClient(CLIENTS[id], scope, request));
  // A client that a layer names gets hookctl's entries in any case.
  const imports = named ? found : worthEnrolling(found, inherited.clients, request);

  // Naming a client that has no hooks yet asks for the existing ones there. Otherwise each stays with its own client.
  const isShared = imports.length === 1 || (named && imports.filter(offersHooks).length === 1);
  const takenIds = [...(template?.hookIds ?? []), ...inherited.hookIds];
  const enrolled = imports.map(({ client }) => client.id);
  const entries = imports.flatMap((each) => entriesOf(each, request, { enrolled, scope, isShared }));
  const hooks = gatherHooks(entries, { scope, enrolled, takenIds });
  const clients = imports.map(({ client, settings }) => ({ id: client.id, settings }));
  const draft = { file, text: starterText({ layers: inherited.names, clients, hooks }, template) };

  const files = ownFiles(scope, template);
  return {
    draft,
    writes: [...imports.flatMap(({ writes }) => writes), ...files.writes, create(draft.file, Buffer.from(draft.text))],
    imports,
    hooks,
    offers: found.flatMap((each) =>
      each.offers.map((offer) => ({ ...offer, isTaken: offer.isTaken && imports.includes(each) })),
    ),
    racing: request.ordered ? [] : racingEvents(imports),
    notes: [
      ...found.filter((each) => !imports.includes(each)).flatMap(passedOver),
      ...imports.flatMap((each) => linkedOut(each, scope)),
      ...(await dotfilesNote(imports, scope)),
      ...untranslated(hooks, enrolled, scope),
      ...files.notes,
    ],
  };
}
