import { describePatterns } from '../../../builtins/calls/describe.js';
import { successors, type WorkflowState } from '../../../builtins/workflow/machine.js';
import type { Run, Workflow } from '../../../builtins/workflow/workflow.js';
import { oneLine } from '../../../support/text.js';
import { paint } from '../../output.js';

const MARKS = {
  current: { sign: '▶', style: 'bold' },
  done: { sign: '✓', style: 'green' },
  next: { sign: '○', style: 'cyan' },
  later: { sign: '·', style: 'dim' },
} as const;

export interface WorkflowView {
  id: string;
  status: 'idle' | 'running' | 'damaged';
  current: string | null;
  states: {
    id: string;
    description: string;
    status: keyof typeof MARKS;
    enteredBy: string;
    next: string[];
    skippable: boolean;
  }[];
  /** Why the last attempt did not count, or how to fix a damaged record. */
  remark?: string;
}

export function viewOf(workflow: Workflow, stored: Run | undefined | 'damaged'): WorkflowView {
  const run = typeof stored === 'object' ? stored : undefined;
  const ahead = run ? successors(workflow.rules, run.state) : [];
  const statusOf = (state: WorkflowState) => {
    if (state.id === run?.state) return 'current';
    if (ahead.includes(state)) return 'next';
    return run?.visited.includes(state.id) ? 'done' : 'later';
  };
  return {
    id: workflow.id,
    status: stored === 'damaged' ? stored : run ? 'running' : 'idle',
    current: run?.state ?? null,
    states: workflow.rules.states.map((state) => ({
      id: state.id,
      description: state.description,
      status: statusOf(state),
      enteredBy: workflow.howToEnter(state),
      next: state.next,
      skippable: state.skippable,
    })),
    remark: stored === 'damaged' ? workflow.describe(stored) : run?.remark,
  };
}

function headline({ rules: { start } }: Workflow, { status, current }: WorkflowView): string {
  if (status === 'running') return current === null ? 'running, at its start' : `running, in state ${current}`;
  if (status === 'damaged' || !start) return status;
  const ways = [start.skill && `/${start.skill}`, start.prompt && `a prompt matching /${start.prompt}/`];
  return `idle until ${[...ways, describePatterns(start.calls)].filter(Boolean).join(', or ')}`;
}

export function drawWorkflow(workflow: Workflow, view: WorkflowView): string {
  const idWidth = Math.max(...view.states.map(({ id }) => id.length));
  const rows = view.states.flatMap(({ id, description, status, enteredBy, next, skippable }) => {
    const { sign, style } = MARKS[status];
    const tags = [status !== 'later' && status, skippable && 'skippable'].filter(Boolean).join(', ');
    const onward = next.length > 0 ? `then ${next.join(' or ')}` : 'ends the run';
    return [
      paint(style, `  ${sign} ${id.padEnd(idWidth)}  ${oneLine(description)}${tags && ` (${tags})`}`),
      paint('dim', `    ${' '.repeat(idWidth)}  by ${oneLine(enteredBy, 400)}; ${onward}`),
    ];
  });
  const remark = view.remark ? [paint('yellow', `  ${view.remark}`)] : [];
  return [paint('bold', `${view.id}: ${headline(workflow, view)}`), ...rows, ...remark].join('\n');
}
