import type { Verdict } from '../../model/verdict.js';
import { pass } from '../../model/verdict.js';
import { CallDisk } from '../calls/disk.js';
import { findHits, type Hit, isCovered, type ToolCall, unreadable } from '../calls/match.js';
import type { Pattern } from '../calls/types.js';
import { refuse } from '../refusals.js';
import { directiveOf, leadingDirective } from './directive.js';
import { destination, stateOf, type WorkflowRules, type WorkflowState } from './machine.js';
import type { Run, Workflow } from './workflow.js';

/** One command of a line, or a whole call, with the states whose `when` takes it. */
export interface Move {
  at: number;
  matched: { state: WorkflowState; hit: Hit }[];
}

export function movesOf({ states }: WorkflowRules, seen: ToolCall): Move[] {
  const all = states.flatMap((state) => findHits(state.when, seen).map((hit) => ({ state, hit })));
  const places = [...new Set(all.map(({ hit }) => hit.at))].sort((a, b) => a - b);
  return places.map((at) => ({ at, matched: all.filter(({ hit }) => hit.at === at) }));
}

/** An allowed command may send its output to a device, to a temporary file, or to a file that the agent may write. */
function mayWrite(path: string, allow: readonly Pattern[], { call }: ToolCall): boolean {
  if (/^\/(dev|tmp)\//.test(path) && !CallDisk.of(call).isOfProject(path)) return true;
  const input = { file_path: path };
  const write = { call: { ...call, input: { ...call.input, tool_input: input } }, tool: 'Write', input };
  return findHits(allow, write).some(({ doubt }) => !doubt);
}

/** Whether `allow` covers everything in a call that is not itself a step. `hookctl workflow` is always a way out. */
function isAllowed({ allow }: WorkflowState, seen: ToolCall, moves: readonly Move[]): boolean {
  if (!allow) return true;
  const writesAside = ({ at, pattern }: Hit) =>
    !pattern.paths && seen.line?.commands[at]?.outputs.some((path) => !mayWrite(path, allow, seen));
  const listed = findHits(allow, seen).filter((hit) => !hit.doubt && !writesAside(hit));
  return isCovered(seen, [...moves, ...listed], (command) => directiveOf(command) !== undefined);
}

/** Each move must be in order both now and after the moves before it, since none of them has succeeded yet. */
function whyOutOfOrder(workflow: Workflow, run: Run, moves: readonly Move[]): string | undefined {
  const { rules } = workflow;
  let position = run.state;
  for (const [index, { matched }] of moves.entries()) {
    const isInOrder = (state: WorkflowState) =>
      [run.state, position].every((from) => destination(rules, from, [state]));
    const certain = matched.filter(({ hit }) => !hit.doubt).map(({ state }) => state);
    const doubtful = matched.find(({ state, hit }) => hit.doubt && !isInOrder(state));
    const target = destination(rules, position, certain.filter(isInOrder));
    const refused = doubtful?.state ?? (target ? undefined : certain[0]);
    if (refused) {
      const apart = index > 0 && 'A step counts only once its call has succeeded, so give each a call of its own.';
      const { hit } = matched.find(({ state }) => state === refused) ?? {};
      return [workflow.outOfOrder(run, refused), doubtful?.hit.doubt ?? hit?.guess, apart].filter(Boolean).join(' ');
    }
    position = target?.id ?? position;
  }
  return undefined;
}

export async function decide(workflow: Workflow, run: Run | 'damaged', seen: ToolCall): Promise<Verdict> {
  const { rules, id } = workflow;
  const moves = movesOf(rules, seen);
  const deny = (...why: (string | undefined)[]) => refuse(seen, [`Blocked by the workflow "${id}":`, ...why]);
  if (run === 'damaged') {
    // The run could be in any state, so a call passes only if it would in all of them.
    const isSafe = moves.length === 0 && rules.states.every((state) => isAllowed(state, seen, moves));
    return isSafe ? pass(workflow.describe(run)) : deny(workflow.describe(run));
  }
  const current = stateOf(rules, run.state);
  const isBarred = current && !isAllowed(current, seen, moves);
  if (seen.line?.error && (isBarred || moves.some(({ matched }) => matched.some(({ hit }) => hit.doubt))))
    return deny(unreadable(seen.line));
  const disorder = whyOutOfOrder(workflow, run, moves);
  if (disorder) return deny(disorder, run.remark);
  if (isBarred) return deny('This call is not allowed in the current state.', workflow.describe(run), run.remark);
  const directive = leadingDirective(seen, workflow);
  const entrance = directive?.verb === 'enter' && workflow.entrance(run, directive.state);
  if (typeof entrance === 'string') return deny(entrance, run.remark);
  const verdict = moves.length > 0 || entrance ? 'This call is in order.' : 'This call is no step, so it passes.';
  return pass(`${verdict} ${workflow.describe(run)}`);
}
