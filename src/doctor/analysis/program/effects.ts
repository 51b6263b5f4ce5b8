// The files that a program uses, and the commands that it runs.

import { isKnown, UNIQUE, UNKNOWN } from '../../../shell/values.js';
import { groupBy } from '../../../support/json.js';
import { basename } from '../../../support/path.js';
import { memoised } from '../../context.js';
import { type FileUse, type ProgramRun, TEMPORARY_FOLDER } from '../scripts/code.js';
import type { Flow } from './flow.js';
import { variablesIn } from './input.js';
import { textsOf } from './output.js';
import { calls, type Located, libraryCalled, type PlacedNode } from './places.js';
import { descendants, type Node, type NodeOf, writtenKeyOf } from './tree.js';
import { constantOf } from './values.js';

const ACTIONS: [RegExp, FileUse['action']][] = [
  [/^(fs\.(promises\.)?(unlink|rm)(Sync)?|os\.(remove|unlink)|shutil\.rmtree|\.unlink)$/, 'deletes'],
  [/^fs\.(promises\.)?appendFile(Sync)?$/, 'appends to'],
  [/^(fs\.((promises\.)?writeFile(Sync)?|createWriteStream)|Bun\.write|\.write_(text|bytes))$/, 'overwrites'],
  [/^(fs\.((promises\.)?readFile(Sync)?|createReadStream)|Bun\.file|\.read_(text|bytes))$/, 'reads'],
];
const OPENS = /^(open|fs\.openSync|\.open)$/;
const MODES: Record<string, FileUse['action']> = { a: 'appends to', w: 'overwrites' };
const RUNS = /^(subprocess\.\w+|os\.(system|popen|exec\w+)|child_process\.\w+|Bun\.spawn(Sync)?)$/;
export const MAKES_UNIQUE_NAME =
  /^(tempfile\.(mkdtemp|TemporaryDirectory)|fs\.(promises\.)?mkdtemp(Sync)?|os\.getpid|uuid\.uuid4|crypto\.randomUUID)$/;

/** A method of a path is named with a dot before it, and its path is its receiver. */
function fileCall(call: NodeOf<'call'>, flow: Flow): { name: string; path?: Node; mode?: Node } {
  const [name] = libraryCalled(call, flow);
  const mode = call.named.find(({ key }) => key === 'mode')?.value;
  if (name || call.callee.kind !== 'member')
    return { name: name ?? '', path: call.args[0], mode: mode ?? call.args[1] };
  return { name: `.${writtenKeyOf(call.callee)}`, path: call.callee.object, mode: mode ?? call.args[0] };
}

const assignments = memoised((places: readonly PlacedNode[]) =>
  groupBy(
    places.flatMap(({ node }) => (node.kind === 'assign' ? node : [])),
    ({ target }) => (target.kind === 'name' ? target.name : undefined),
  ),
);

const assignedTo = (name: string, places: readonly PlacedNode[]) =>
  (assignments(places).get(name) ?? []).map(({ value }) => value);

/** Whether a path is built on a name that no other process has, here or in a variable. */
function isUnique(path: Node | undefined, places: readonly PlacedNode[], flow: Flow): boolean {
  const seen = new Set<string>();
  let nodes = descendants(path ? [path] : []);
  for (let depth = 0; depth <= 3; depth += 1) {
    if (nodes.some((node) => calls(node, flow, MAKES_UNIQUE_NAME))) return true;
    const names = nodes.flatMap((node) =>
      node.kind === 'name' && !seen.has(node.name) && seen.add(node.name) ? node.name : [],
    );
    nodes = descendants(names.flatMap((name) => assignedTo(name, places)));
  }
  return false;
}

/** The text of a path that is joined to no folder, here or in a variable. */
function speltOut(path: Node | undefined, places: readonly PlacedNode[], flow: Flow, depth = 3): unknown {
  if (!path || depth === 0) return undefined;
  if (path.kind === 'literal') return path.value;
  if (path.kind === 'call' && path.args.length === 1 && calls(path, flow, /^pathlib\.Path$/))
    return speltOut(path.args[0], places, flow, depth - 1);
  if (path.kind !== 'name') return undefined;
  const [value, ...others] = assignedTo(path.name, places);
  return others.length === 0 ? speltOut(value, places, flow, depth - 1) : undefined;
}

/** A file is known by its name alone, unless its whole path is written out. */
export function usesOf(places: readonly PlacedNode[], flow: Flow): Located<FileUse>[] {
  return places.flatMap(({ node, frame, tests, inHandler, block }) => {
    if (node.kind !== 'call') return [];
    const { name, path, mode } = fileCall(node, flow);
    const opened = OPENS.test(name) ? (MODES[String(constantOf(flow.valuesOf(mode))).charAt(0)] ?? 'reads') : undefined;
    const action = opened ?? ACTIONS.find(([pattern]) => pattern.test(name))?.[1];
    const [text, ...others] = action ? textsOf(flow.valuesOf(path), flow) : [];
    if (!action || !text || others.length > 0 || !isKnown(basename(text)) || !/\w\.\w|^\/dev\/tty$/.test(text))
      return [];
    const folder = isUnique(path, places, flow) ? UNIQUE : UNKNOWN;
    const whole = text.startsWith('/') && isKnown(text) ? text : `${folder}/${basename(text)}`;
    const written = speltOut(path, places, flow) === text ? text : undefined;
    const isTried = inHandler || block !== frame.body;
    return {
      module: frame.module,
      fact: { action, path: whole, written, start: node.start, needs: variablesIn(tests, flow), isTried },
    };
  });
}

export function runsOf(places: readonly PlacedNode[], flow: Flow): Located<ProgramRun>[] {
  const wordOf = (node: Node) => textsOf(flow.valuesOf(node), flow).find((_, __, all) => all.length === 1) ?? UNKNOWN;
  const wordsOf = (node: Node): string[] => {
    const [value] = flow.valuesOf(node);
    return value?.kind === 'list' ? value.items.map(wordOf) : wordOf(node).split(' ');
  };
  return places.flatMap(({ node, frame: { module } }) => {
    if (node.kind !== 'call' || !calls(node, flow, RUNS)) return [];
    const options = [...node.named, ...node.args.flatMap((arg) => (arg.kind === 'object' ? arg.fields : []))];
    const folder = options.find(({ key }) => key === 'cwd')?.value;
    const spellings = folder ? [wordOf(folder), module.text.slice(folder.start, folder.end)] : [];
    const isElsewhere = spellings.some((text) => TEMPORARY_FOLDER.test(text));
    return { module, fact: { words: node.args.slice(0, 2).flatMap(wordsOf), start: node.start, isElsewhere } };
  });
}
