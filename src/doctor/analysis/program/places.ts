// Each node that a program can reach, with what encloses it.

import type { Flow } from './flow.js';
import { type Block, childrenOf, type Node, type NodeOf } from './tree.js';
import type { Frame, Module } from './values.js';

export interface PlacedNode {
  node: Node;
  parent: Node | undefined;
  frame: Frame;
  block: Block;
  /** The tests, within the same function, that decide whether the node runs. */
  tests: Node[];
  /** The node is part of a test. */
  inTest: boolean;
  /** The node runs only after an error. */
  inHandler: boolean;
  /** A `try` in the same function encloses the node. */
  inTry: boolean;
  /** The handler in the same function that catches a SystemExit from this node. */
  exitHandler?: Block;
}

export interface Located<Fact> {
  module: Module;
  fact: Fact;
}

/** The block and the function around a node. */
export function positionOf({ node, block, frame }: PlacedNode) {
  const isAtTop = !frame.parent && block === frame.body;
  return {
    start: node.start,
    branch: isAtTop ? undefined : { start: block.start, end: block.end },
    inFunction: frame.parent && String(frame.body.start),
  };
}

export function placesOf(flow: Flow): PlacedNode[] {
  const places: PlacedNode[] = [];
  const handlers = new Set<Block>();
  const visit = (place: PlacedNode): void => {
    const { node, frame, tests, inHandler } = place;
    places.push(place);
    if (node.kind === 'call' && node.callee.kind === 'member' && node.callee.key?.kind === 'literal') {
      const callback = node.args.at(-1);
      if (node.callee.key.value === 'catch' && callback?.kind === 'function') handlers.add(callback.body);
    }
    const inner = { ...place, parent: node };
    const test = node.kind === 'branch' || node.kind === 'choice' ? node.test : undefined;
    if (test) visit({ ...inner, node: test, inTest: true });
    const guarded = { ...inner, tests: test ? [...tests, test] : tests };
    if (node.kind !== 'branch') {
      for (const child of childrenOf(node)) if (child !== test) visit({ ...guarded, node: child });
      return;
    }
    const tried = node.blocks.some(({ isHandler }) => isHandler) ? node.blocks[0] : undefined;
    for (const block of flow.blocksOf(node, frame.module))
      for (const child of block.statements)
        visit({
          ...guarded,
          node: child,
          block,
          inHandler: inHandler || Boolean(block.isHandler),
          inTry: place.inTry || block === tried,
          exitHandler: (block === tried && node.blocks.find(({ catchesExit }) => catchesExit)) || place.exitHandler,
        });
  };
  for (const frame of flow.frames.values()) {
    const { body: block } = frame;
    for (const node of block.statements)
      visit({
        node,
        parent: undefined,
        frame,
        block,
        tests: [],
        inTest: false,
        inTry: false,
        inHandler: handlers.has(block),
      });
  }
  return places;
}

/** The dotted names of the library functions that a node may call. */
export function libraryCalled(node: Node, flow: Flow): string[] {
  if (node.kind !== 'call') return [];
  return [...flow.valuesOf(node.callee)].flatMap((value) => (value.kind === 'library' ? value.name : []));
}

export const calls = (node: Node, flow: Flow, name: RegExp) =>
  libraryCalled(node, flow).some((each) => name.test(each));

/** The program's own function that a node calls, when it can be only one. */
export function functionCalled(node: Node, flow: Flow): NodeOf<'function'> | undefined {
  const [callee, ...others] = node.kind === 'call' ? flow.valuesOf(node.callee) : [];
  return callee?.kind === 'function' && others.length === 0 ? callee : undefined;
}
