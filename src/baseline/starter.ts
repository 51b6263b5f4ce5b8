import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { Document, isMap, isPair, isScalar, parseDocument, visit, YAMLMap } from 'yaml';
import type { ClientId } from '../model/clients.js';
import type { WrittenHook } from '../model/hook-forms.js';
import { LATEST_VERSION } from '../model/plan.js';
import { UserError } from '../support/errors.js';
import { listFolder } from '../support/files.js';
import { isObject, type Json, type JsonObject, toList, valueAt } from '../support/json.js';
import { packageRoot } from '../support/package.js';
import { join, relative } from '../support/path.js';
import { suggestion } from '../support/suggest.js';

export const SCHEMA_NAME = 'schema.json';

const TEMPLATES = join(packageRoot, 'templates', 'init');

const SHORT_FORM = 80;

export interface Template {
  name: string;
  document: Document;
  hookIds: string[];
  /** The template's other files, by their path from the project's root. */
  files: { path: string; bytes: Buffer; mode: number }[];
}

function templateNames(): string[] {
  return listFolder(TEMPLATES);
}

/** A template is a folder with a `baseline.yaml`. Under `files/`, a leading `dot-` in a name stands for a dot. */
export function readTemplate(name: string): Template {
  if (!templateNames().includes(name))
    throw new UserError(`There is no template "${name}". ${suggestion(name, templateNames())}`);
  const document = parseDocument(readFileSync(join(TEMPLATES, name, 'baseline.yaml'), 'utf8'));
  const folder = join(TEMPLATES, name, 'files');
  const sources = existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path))
    : [];
  const files = sources
    .filter((source) => statSync(source).isFile())
    .map((source) => {
      const bytes = readFileSync(source);
      const path = relative(folder, source).replace(/(^|\/)dot-/g, '$1.');
      return { path, bytes, mode: bytes.toString().startsWith('#!') ? 0o755 : 0o644 };
    });
  return { name, document, hookIds: Object.keys(document.toJS().hooks ?? {}), files };
}

const HEADER = ` yaml-language-server: $schema=./${SCHEMA_NAME}

 The source of truth for the agents' settings and hooks. Edit this file, then run: hookctl apply
 Every session start applies it too.`;

const CLIENTS_COMMENT = ` "settings" are restored at each session start. "pins" are also held while a session runs:
   pins:
     model: opus
     disableAllHooks: null   # must be absent`;

const HOOKS_COMMENT = ` An event's hooks run in this order, unless they are "parallel". A hook can also take:
   after: other-hook                  # or before
   cleanup: true                      # last, even when another hook failed
   onFailure: block                   # a crash or a timeout denies the call
   expect: { file: logs/usage.jsonl } # tell me when it runs and writes nothing
   record: true                       # keep a log of every run`;

function section(document: Document, key: string, comment: string): YAMLMap {
  const existing = document.get(key);
  if (isMap(existing)) return existing;
  const map = new YAMLMap();
  const name = Object.assign(document.createNode(key), { commentBefore: comment, spaceBefore: true });
  document.delete(key);
  document.add(document.createPair(name, map));
  return map;
}

/** Puts an imported value over the template's, whose comments stay. Lists are united. */
function layOver(document: Document, path: string[], given: Json | undefined, value: Json): void {
  if (isObject(given) && isObject(value)) {
    for (const [key, part] of Object.entries(value)) layOver(document, [...path, key], valueAt(given, [key]), part);
    return;
  }
  const both = Array.isArray(given) && Array.isArray(value) ? [...new Set([...value, ...given])] : value;
  document.setIn(path, document.createNode(both, { aliasDuplicateObjects: false }));
}

function addLayers(document: Document, layers: readonly string[]): void {
  const names = [...new Set([...toList(document.toJS().extends), ...layers])];
  const list = document.createNode(names, { flow: true });
  if (document.has('extends')) document.set('extends', list);
  else (document.contents as YAMLMap).items.splice(1, 0, document.createPair('extends', list));
}

export interface Starter {
  /** The names to put under `extends`. */
  layers: string[];
  clients: { id: ClientId; settings: JsonObject }[];
  hooks: { id: string; hook: WrittenHook }[];
}

/** The text of a new baseline: what was imported, within a template if there is one. */
export function starterText({ layers, clients, hooks }: Starter, template?: Template): string {
  const document = template?.document ?? new Document({ version: LATEST_VERSION });
  document.commentBefore = [HEADER, document.commentBefore].filter(Boolean).join('\n\n');
  if (layers.length > 0) addLayers(document, layers);
  const clientMap = section(document, 'clients', CLIENTS_COMMENT);
  const preset = document.toJS().clients as JsonObject;
  for (const { key } of [...clientMap.items]) {
    if (!clients.some(({ id }) => id === String(key))) clientMap.delete(key);
  }
  for (const { id, settings } of clients) {
    if (!isMap(clientMap.get(id))) clientMap.set(id, document.createNode({ mode: 'merge' }));
    if (Object.keys(settings).length > 0)
      layOver(document, ['clients', id, 'settings'], valueAt(preset, [id, 'settings']), settings);
  }
  const hookMap = section(document, 'hooks', HOOKS_COMMENT);
  const imported = hooks.map(({ id, hook }) => document.createPair(id, hook, { aliasDuplicateObjects: false }));
  for (const { value } of imported) {
    visit(value as YAMLMap, {
      Seq(_key, list) {
        list.flow = list.items.every(isScalar);
      },
      Map(_key, map, path) {
        // What differs on one event or client.
        const holder = path.at(-3);
        const isForm = isPair(holder) && ['on', 'clients'].includes(String(holder.key));
        if (isForm) map.flow = JSON.stringify(map).length < SHORT_FORM;
      },
    });
  }
  hookMap.items.unshift(...imported);
  // An empty section, rather than `{}`, is ready for a hook to be typed under it.
  return document.toString({ lineWidth: 0, singleQuote: true }).replace(/^hooks:\s*\{\}$/m, 'hooks:');
}
