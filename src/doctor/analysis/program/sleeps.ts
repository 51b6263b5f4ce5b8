// The pauses that a program makes.

import type { Sleep } from '../scripts/code.js';
import { type Flow, RUN_AS_SCRIPT } from './flow.js';
import { calls, functionCalled, type Located, type PlacedNode } from './places.js';
import { constantOf } from './values.js';

/** After one of these calls, the sleep may be in a child process. */
const DETACHES = /^(os\.(fork|setsid)|subprocess\.Popen)$/;

/** Whether a node is reached from the top of a module without passing any branch. */
function isInNoBranch(
  { frame, tests, inHandler }: PlacedNode,
  places: readonly PlacedNode[],
  flow: Flow,
  depth = 3,
): boolean {
  if (inHandler || !tests.every(({ start, end }) => RUN_AS_SCRIPT.test(frame.module.text.slice(start, end))))
    return false;
  const callsIt = (caller: PlacedNode) =>
    functionCalled(caller.node, flow)?.body === frame.body && isInNoBranch(caller, places, flow, depth - 1);
  return !frame.parent || (depth > 0 && places.some(callsIt));
}

export function sleepsOf(places: readonly PlacedNode[], flow: Flow): Located<Sleep>[] {
  const sleeps = places.flatMap((place) => {
    const { node, frame } = place;
    if (node.kind !== 'call' || !calls(node, flow, /^time\.sleep$/)) return [];
    const seconds = constantOf(flow.valuesOf(node.args[0]));
    if (typeof seconds !== 'number' || !isInNoBranch(place, places, flow)) return [];
    return { module: frame.module, fact: { seconds, start: node.start } };
  });
  return sleeps.length > 0 && places.some(({ node }) => calls(node, flow, DETACHES)) ? [] : sleeps;
}
