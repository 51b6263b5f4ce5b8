import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBaseline } from '../../baseline/find.js';
import { editorSchema } from '../../baseline/schema.js';
import { readTemplate, SCHEMA_NAME, starterText } from '../../baseline/starter.js';
import { CLIENTS, DEFAULT_CLIENT } from '../../clients/index.js';
import { readLive } from '../../formats/live-file.js';
import { readBytes } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import { CLIENT_IDS } from '../../model/clients.js';
import type { Scope } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { withScopeLock } from '../../store/lock.js';
import { type Originals, originalsFile } from '../../store/originals.js';
import { commandFor } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { type SyncResult, syncLocked } from '../apply/sync.js';
import { checkWritable, type FileWrite, replaceFile, sameBytes, writeOrThrow } from '../write/write.js';
import { type ClientImport, importClient } from './import.js';
import { plainEntries } from './plain-entries.js';

export interface InitRequest {
  clients?: ClientId[];
  template?: string;
}

export interface InitResult {
  plan: Plan;
  imports: ClientImport[];
  /** Paths of the template's files. */
  created: string[];
  notes: string[];
  synced: SyncResult;
}

/** The schema differs between releases, and traces between sessions, so neither is committed. */
const IGNORED = `${SCHEMA_NAME}\ntraces/\n`;
/** A shell cannot run a script that Git has given CRLF line ends. */
const ATTRIBUTES = 'run text eol=lf\n';

function detectClients(scope: Scope): ClientId[] {
  const inUse = CLIENT_IDS.filter((id) => existsSync(CLIENTS[id].configDir(scope)));
  return inUse.length > 0 ? inUse : [DEFAULT_CLIENT];
}

/** Keeps the copy of the editor schema current, beside a baseline that links it. It needs no backup. */
export function refreshSchema({ scope, baseline }: Plan): void {
  const path = join(scope.folder, SCHEMA_NAME);
  if (!baseline.layers.at(-1)?.text.includes(`$schema=./${SCHEMA_NAME}`)) return;
  const [before, after] = [readBytes(path), Buffer.from(`${JSON.stringify(editorSchema())}\n`)];
  if (!sameBytes(before, after)) replaceFile({ path, before, after, changes: [] });
}

async function recordOriginals(plan: Plan, imports: readonly ClientImport[]): Promise<void> {
  const originals: Originals = { files: {}, plain: {} };
  for (const { client, originals: found, hooks } of imports) {
    const imported = (steps: Plan['chains'][ClientId] = {}) =>
      Object.fromEntries(
        Object.entries(steps).map(([event, chain]) => [
          event,
          chain.filter((step) => hooks.some(([id]) => id === step.id)),
        ]),
      );
    originals.plain[client.id] = plainEntries(
      { ...plan, chains: { [client.id]: imported(plan.chains[client.id]) } },
      client.id,
    );
    const { settings, hooks: hooksFile } = client.files(plan.scope);
    for (const { path, format } of [settings, hooksFile]) {
      const live = await readLive(path, format);
      if (live.state === 'sound') originals.files[path] = { before: found[path], after: live.value };
    }
  }
  originalsFile(plan.scope).write(originals);
}

/** Imports the clients' files into a new baseline, and applies it. */
export async function initialise(scope: Scope, options: InitRequest): Promise<InitResult> {
  const existing = findBaseline(scope);
  if (existing)
    throw new UserError(`this baseline exists already. Edit it, then run: ${commandFor(scope, 'apply')}`, {
      file: existing,
    });
  const template = options.template === undefined ? undefined : readTemplate(options.template);
  if (template?.files.length && scope.kind === 'user')
    throw new UserError(`The template "${options.template}" is for a project. Run init in one, without --user.`);

  const ids = options.clients?.length ? [...new Set(options.clients)] : detectClients(scope);
  const taken = new Set(template?.hookIds);
  const imports: ClientImport[] = [];
  for (const id of ids) imports.push(await importClient(CLIENTS[id], scope, taken));
  for (const path of imports.flatMap(({ originals }) => Object.keys(originals))) checkWritable(path);
  // Naming a client that has no hooks yet asks for the existing ones there. Otherwise each stays with its own client.
  const isShared =
    ids.length === 1 || (options.clients && imports.filter(({ hooks }) => hooks.length > 0).length === 1);
  const hooks = imports.flatMap(({ client, hooks: found }) =>
    found.map(([id, spec]): ClientImport['hooks'][number] => [
      id,
      isShared || spec.dialect ? spec : { ...spec, clients: [client.id] },
    ]),
  );
  const clients = imports.map(({ client, settings }) => ({ id: client.id, settings }));
  const draft = { file: join(scope.folder, 'baseline.yaml'), text: starterText({ clients, hooks }, template) };

  const create = (path: string, after: Buffer, mode?: number): FileWrite => ({
    path,
    before: undefined,
    after,
    mode,
    changes: [],
  });
  const extras = (template?.files ?? []).map(({ path, bytes, mode }) => create(join(scope.root, path), bytes, mode));
  const forGit = Object.entries({ '.gitignore': IGNORED, '.gitattributes': ATTRIBUTES }).map(([name, text]) =>
    create(join(scope.folder, name), Buffer.from(text)),
  );
  const isNew = ({ path }: FileWrite) => !existsSync(path);
  const kept = extras
    .filter((write) => !isNew(write))
    .map(({ path }) => `${displayPath(path)}: kept as it is, in place of the template's.`);
  const created = extras.filter(isNew);

  return withScopeLock(scope, async () => {
    // A template's baseline may read the files that come with it.
    writeOrThrow(scope, 'init', created);
    loadPlan(scope, draft);
    writeOrThrow(scope, 'init', [...forGit.filter(isNew), create(draft.file, Buffer.from(draft.text))]);
    const plan = loadPlan(scope);
    refreshSchema(plan);
    // An entry may have become several hooks, none of which is a copy of it. It must go all the same.
    for (const file of plan.files) {
      if (file.kind === 'data')
        file.duplicates = file.duplicates?.concat(
          imports.find(({ client }) => client.id === file.client)?.entries ?? [],
        );
    }
    const synced = await syncLocked(plan, { reason: 'init', mode: 'all' });
    await recordOriginals(plan, imports);
    return {
      plan,
      imports,
      created: created.map(({ path }) => path),
      notes: [...imports.flatMap(({ notes }) => notes), ...kept],
      synced,
    };
  });
}
