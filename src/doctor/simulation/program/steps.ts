import type { Step } from '../../analysis/program/tree.js';

/** A node's detail, where it has one. */
export function exact(step: Step): Step {
  const detail = step.kind === 'operation' ? undefined : step.detail?.();
  return detail ? exact(detail) : step;
}

export function operandsOf(step: Step | undefined, ...operators: string[]): Step[] | undefined {
  const own = step && exact(step);
  return own?.kind === 'operation' && operators.includes(own.operator) ? own.operands : undefined;
}
