// How a program ends.

import type { Exit } from '../scripts/code.js';
import type { Flow } from './flow.js';
import { calls, type Located, type PlacedNode, positionOf } from './places.js';
import { descendants, type Node, writtenKeyOf } from './tree.js';
import type { Module, Value, Values } from './values.js';

export const EXITS = /^((sys|process|Deno)\.exit|os\._exit|exit|quit|SystemExit)$/;

function codesOf(values: Values, { language }: Module): Exit['code'][] {
  const codeOf = (value: Value) => {
    // Python exits 1 when it is given a message.
    const isMessage = value.kind === 'text' || (value.kind === 'literal' && typeof value.value === 'string');
    if (isMessage) return language === 'python' ? 1 : undefined;
    return value.kind === 'literal' ? Number(value.value) : undefined;
  };
  return values.size > 0 ? [...new Set([...values].map(codeOf))] : [undefined];
}

/** The code of `exit(main())` is decided where `main` returns. */
function exitsWith(
  code: Node | undefined,
  at: PlacedNode,
  places: readonly PlacedNode[],
  flow: Flow,
  depth = 3,
): Located<Exit>[] {
  const callees = code?.kind === 'call' && depth > 0 ? [...flow.valuesOf(code.callee)] : [];
  const frames = callees.map((callee) => (callee.kind === 'function' ? flow.frames.get(callee) : undefined));
  if (frames.length > 0 && frames.every(Boolean))
    return places.flatMap((place) =>
      place.node.kind === 'return' && frames.includes(place.frame)
        ? exitsWith(place.node.value, place, places, flow, depth - 1)
        : [],
    );
  const { module } = at.frame;
  const codes = code ? codesOf(flow.valuesOf(code), module) : [0];
  const isDirect = code?.kind !== 'name' || codes.length === 1;
  return codes.map((each) => ({
    module,
    fact: { code: each, ...positionOf(at), inHandler: at.inHandler, isIndirect: !isDirect },
  }));
}

/** Whether a handler may get what is thrown at a place: one around it, around any call of the program's functions, or of the process. */
function catcher(places: readonly PlacedNode[], flow: Flow): (thrown: PlacedNode) => boolean {
  const handlesCalls = ({ node, inTry: isTried }: PlacedNode) =>
    node.kind === 'call' &&
    ((node.callee.kind === 'member' && writtenKeyOf(node.callee) === 'catch') ||
      (isTried && [...flow.valuesOf(node.callee)].some(({ kind }) => kind !== 'library' && kind !== 'unknown')));
  const handlesAll = ({ node }: PlacedNode) =>
    (node.kind === 'literal' && node.value === 'uncaughtException') ||
    (node.kind === 'member' && writtenKeyOf(node) === 'excepthook');
  const [isAllHandled, areCallsHandled] = [places.some(handlesAll), places.some(handlesCalls)];
  return ({ frame, inTry }) => inTry || isAllHandled || (frame.parent !== undefined && areCallsHandled);
}

/**
 * `sys.exit` raises an exception. The exit is lost if, on every path here, a handler catches it and cannot re-raise it.
 */
function isExitCaught(
  { exitHandler, frame }: PlacedNode,
  places: readonly PlacedNode[],
  flow: Flow,
  depth = 3,
): boolean {
  const mayPassOn = (node: Node) =>
    node.kind === 'throw' ||
    (node.kind === 'member' && writtenKeyOf(node) === 'code') ||
    (node.kind === 'literal' && /^2$|\b(block|deny)\b/.test(String(node.value))) ||
    (node.kind === 'call' && [...flow.valuesOf(node.callee)].some(({ kind }) => kind === 'function')) ||
    (node.kind === 'call' && calls(node, flow, EXITS) && node.args.some(({ kind }) => kind !== 'literal'));
  if (exitHandler) return !descendants(exitHandler.statements).some(mayPassOn);
  const isOwn = (callee: Value) => callee.kind === 'function' && callee.body === frame.body;
  const callers = places.filter(({ node }) => node.kind === 'call' && [...flow.valuesOf(node.callee)].some(isOwn));
  return depth > 0 && callers.length > 0 && callers.every((caller) => isExitCaught(caller, places, flow, depth - 1));
}

export function exitsOf(places: readonly PlacedNode[], flow: Flow): Located<Exit>[] {
  const mayBeCaught = catcher(places, flow);
  const mayCatch = places.some(({ exitHandler }) => exitHandler);
  return places.flatMap((place) => {
    const { node, frame, inHandler } = place;
    if (node.kind === 'throw' && node.value && !calls(node.value, flow, EXITS) && !mayBeCaught(place))
      return { module: frame.module, fact: { code: 1, ...positionOf(place), inHandler, isIndirect: true } };
    if (node.kind === 'call' && calls(node, flow, EXITS)) {
      const isCaught = mayCatch && !calls(node, flow, /^os\._exit$/) && isExitCaught(place, places, flow);
      return exitsWith(node.args[0], place, places, flow).map(({ module, fact }) => ({
        module,
        fact: { ...fact, isCaught },
      }));
    }
    const setsCode =
      node.kind === 'assign' && node.target.kind === 'member' && writtenKeyOf(node.target) === 'exitCode';
    return setsCode ? exitsWith(node.value, place, places, flow) : [];
  });
}

/** Whether a statement always ends its block. */
export function leaves(node: Node, flow: Flow, depth = 2): boolean {
  if (node.kind === 'return' || node.kind === 'throw' || calls(node, flow, EXITS)) return true;
  const exits = (callee: Value) =>
    callee.kind === 'function' &&
    callee.body.statements.some((each) => each.kind === 'call' && leaves(each, flow, depth - 1));
  return node.kind === 'call' && depth > 0 && [...flow.valuesOf(node.callee)].some(exits);
}
