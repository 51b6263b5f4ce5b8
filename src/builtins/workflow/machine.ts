import type { Pattern } from '../calls/types.js';

export type WorkflowState = {
  id: string;
  description: string;
  /** Empty for a state that the agent enters by command. */
  when: Pattern[];
  next: string[];
  skippable: boolean;
  /** A turn may end in it. */
  waits?: true;
  allow?: Pattern[];
};

export type WorkflowRules = {
  /** Absent when the workflow is always on. */
  start?: { skill?: string; prompt?: string; calls: Pattern[] };
  states: WorkflowState[];
  /** With `mustFinish`: how often in one turn the model is sent back. */
  maxBlocks?: number;
};

/** The id of the state last entered, or null before the first. */
export type RunPosition = string | null;

export function stateOf({ states }: WorkflowRules, id: RunPosition): WorkflowState | undefined {
  return states.find((state) => state.id === id);
}

/** The states that may be entered from a position, nearest first. The search goes on only over skippable ones. */
export function successors(rules: WorkflowRules, position: RunPosition): WorkflowState[] {
  const ids = new Set(
    position === null ? rules.states.slice(0, 1).map(({ id }) => id) : stateOf(rules, position)?.next,
  );
  for (const id of ids) {
    const state = stateOf(rules, id);
    for (const later of state?.skippable ? state.next : []) ids.add(later);
  }
  return [...ids].flatMap((id) => stateOf(rules, id) ?? []);
}

/** Which of the states that a call matches it would enter: the nearest one ahead, or else the current one again. */
export function destination(
  rules: WorkflowRules,
  position: RunPosition,
  matched: readonly WorkflowState[],
): WorkflowState | undefined {
  return [...successors(rules, position), stateOf(rules, position)].find((state) => state && matched.includes(state));
}
