// What a program takes from its stdin and its environment.

import type { FieldRead, VariableRead } from '../scripts/code.js';
import type { Flow } from './flow.js';
import { ENVIRONMENT, GETS_VARIABLE } from './library.js';
import { calls, type Located, type PlacedNode } from './places.js';
import { descendants, type Node, writtenKeyOf } from './tree.js';
import { constantOf, type Frame, type Value } from './values.js';

/** `a.b`, `a["b"]` and `a.get("b")` are all reads of the key b. */
function accessOf({ node, parent }: PlacedNode, flow: Flow): { owner: Node; key: string } | undefined {
  const isGet = node.kind === 'call' && node.callee.kind === 'member' && writtenKeyOf(node.callee) === 'get';
  const access = isGet ? node.callee : node;
  const isMethod = parent?.kind === 'call' && parent.callee === node;
  if (access.kind !== 'member' || isMethod) return undefined;
  const key = constantOf(flow.valuesOf(isGet ? node.args[0] : access.key));
  return typeof key === 'string' ? { owner: access.object, key } : undefined;
}

const isTarget = ({ node, parent }: PlacedNode) => parent?.kind === 'assign' && parent.target === node;

/** The reads of values that can only be the hook's input, or an empty default for that input. */
export function fieldReadsOf(places: readonly PlacedNode[], flow: Flow): Located<FieldRead>[] {
  const isEmpty = (value: Value) =>
    value.kind === 'literal' || (value.kind === 'object' && flow.contentsOf(value).fields.size === 0);
  const parents = new Map<Node, Node | undefined>();
  const mentions = new Map<string, PlacedNode[]>();
  for (const place of places) {
    const { node, parent } = place;
    if (node.kind === 'literal') continue;
    parents.set(node, parent);
    if (node.kind === 'name' && !mentions.get(node.name)?.push(place)) mentions.set(node.name, [place]);
  }
  const isOption = (node: Node, parent: Node | undefined) =>
    parent?.kind === 'choice'
      ? parent.options.includes(node)
      : parent?.kind === 'call' &&
        parent.args[1] === node &&
        parent.callee.kind === 'member' &&
        writtenKeyOf(parent.callee) === 'get';
  /** The whole of `a.b.c` or `a.get("b").get("c")`, from a part of it. */
  const chainOf = (node: Node): Node => {
    const parent = parents.get(node);
    const goesOn =
      parent?.kind === 'member' ? parent.object === node : parent?.kind === 'call' && parent.callee === node;
    return parent && goesOn ? chainOf(parent) : node;
  };
  /** The values that stand in for a node's: the other options of its choice, and those of the variable that it fills. */
  const standIns = (node: Node, frame: Frame, depth = 1): Value[] => {
    const parent = parents.get(node);
    if (parent && isOption(node, parent)) return standIns(parent, frame, depth);
    const name =
      parent?.kind === 'assign' && parent.target.kind === 'name' && depth > 0 ? parent.target.name : undefined;
    const uses = mentions.get(name ?? '')?.filter((each) => each.frame === frame) ?? [];
    return [...flow.valuesOf(node), ...uses.flatMap((each) => standIns(each.node, frame, depth - 1))];
  };
  const pathOf = (value: Value) => (value.kind === 'input' && value.name ? [value.name.split('.')] : []);
  return places.flatMap((place) => {
    const access = isTarget(place) ? undefined : accessOf(place, flow);
    const owners = [...flow.valuesOf(access?.owner)].filter((value) => !isEmpty(value));
    if (!access || owners.length === 0 || !owners.every(({ kind }) => kind === 'input')) return [];
    // The program may add fields of its own to its input.
    if (owners.some((owner) => flow.contentsOf(owner).fields.has(access.key))) return [];
    const paths = owners.map((owner) => [...(pathOf(owner)[0] ?? []), access.key]);
    const [path = []] = paths;
    const own = flow.named('input', path.join('.'));
    const others = [...new Set(standIns(place.node, place.frame))].filter((each) => each !== own);
    const chain = chainOf(place.node);
    const ofChain = chain === place.node ? [] : standIns(chain, place.frame);
    return {
      module: place.frame.module,
      fact: {
        path,
        start: place.node.start,
        alternatives: [...others, ...ofChain].flatMap(pathOf),
        hasFallback: others.some(
          (each) => each.kind === 'unknown' || each.kind === 'variable' || (each.kind === 'input' && !each.name),
        ),
      },
    };
  });
}

/** Every key that the program may look up in its input, however it gets there. */
export function keysOf(places: readonly PlacedNode[], flow: Flow): Set<string> {
  const isOwn = ({ kind }: Value) => kind === 'instance' || kind === 'library' || kind === 'module';
  const keys = places.flatMap((place) => {
    const { node, parent } = place;
    if (node.kind === 'literal')
      return parent?.kind === 'member' || parent?.kind === 'object' ? [] : String(node.value);
    const access = accessOf(place, flow);
    const owners = [...flow.valuesOf(access?.owner)];
    return access && !(owners.length > 0 && owners.every(isOwn)) ? access.key : [];
  });
  return new Set(keys);
}

function fallbackOf(fallback: Node | undefined): VariableRead['fallback'] {
  if (!fallback || (fallback.kind === 'literal' && (!fallback.value || fallback.value === '{}'))) return undefined;
  return fallback.kind === 'literal' ? 'constant' : 'computed';
}

/** The variables on whose values any of these nodes depends. */
export function variablesIn(nodes: readonly Node[], flow: Flow): string[] {
  const values = descendants(nodes).flatMap((node) => [...flow.valuesOf(node)]);
  return [...new Set(values.flatMap((value) => (value.kind === 'variable' ? value.name : [])))];
}

export function variableReadsOf(places: readonly PlacedNode[], flow: Flow): Located<VariableRead>[] {
  const tested = variablesIn(
    places.filter(({ inTest }) => inTest).map(({ node }) => node),
    flow,
  );
  const isEnvironment = (node: Node) =>
    [...flow.valuesOf(node)].some((value) => value.kind === 'library' && ENVIRONMENT.test(value.name));
  // A variable that is handed on has a fallback too, if it is the first option of a choice anywhere.
  const defaulted = places.flatMap(({ node }) =>
    node.kind === 'choice' && !node.test && fallbackOf(node.options[1]) === 'computed'
      ? variablesIn(node.options.slice(0, 1), flow)
      : [],
  );
  const uses = places.flatMap((place) => {
    const { node } = place;
    const isCall = node.kind === 'call' && calls(node, flow, GETS_VARIABLE);
    const key = isCall ? node.args[0] : node.kind === 'member' && isEnvironment(node.object) ? node.key : undefined;
    const name = constantOf(flow.valuesOf(key));
    return typeof name === 'string' ? { place, name, given: isCall ? node.args[1] : undefined } : [];
  });
  const set = uses.filter(({ place }) => isTarget(place)).map(({ name }) => name);
  return uses
    .filter(({ name }) => !set.includes(name))
    .map(({ place: { node, parent, frame }, name, given }) => {
      const options = parent?.kind === 'choice' && !parent.test ? parent.options : [];
      // A lookup is optional too when it is itself a fallback, or the default of another lookup.
      const isSecond = options.indexOf(node) > 0 || (parent?.kind === 'call' && parent.args[1] === node);
      const fallback =
        isSecond || defaulted.includes(name) ? 'computed' : (fallbackOf(given) ?? fallbackOf(options[1]));
      return { module: frame.module, fact: { name, start: node.start, fallback, isTested: tested.includes(name) } };
    });
}
