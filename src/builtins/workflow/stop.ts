import { pass, type Verdict } from '../../model/verdict.js';
import { StopBlocks } from '../stop-blocks.js';
import type { BuiltinCall } from '../types.js';
import { stateOf } from './machine.js';
import type { Workflow } from './workflow.js';

/** The model wants to end its turn. In the middle of a run it is sent back, or else the user is told. */
export function onStop(workflow: Workflow, call: BuiltinCall): Verdict {
  const { id, rules } = workflow;
  const run = workflow.read();
  // A workflow that is always on has no run until its first state is entered.
  const underWay = typeof run === 'object' && (rules.start || run.state !== null) ? run : undefined;
  const blocks = new StopBlocks(call, `unfinished-${id}`);
  const waits = underWay && stateOf(rules, underWay.state)?.waits;
  if (underWay && !waits && rules.maxBlocks && blocks.take(rules.maxBlocks)) {
    const sentences = [
      `"${id}" keeps this turn from ending, because its run is not finished.`,
      workflow.describe(underWay),
      underWay.remark,
      `Go on with it. Only if the user has called it off, run \`${workflow.command('reset')}\`.`,
    ];
    return { decision: 'deny', reasons: [sentences.filter(Boolean).join(' ')] };
  }
  if (call.blocked) return pass('Another hook blocks, so the turn goes on.');
  blocks.endTurn();
  if (!underWay) return pass(`No run of "${id}" is in progress, so the turn may end.`);
  if (waits) return pass(`The run of "${id}" waits for the user, ${workflow.position(underWay)}, so the turn may end.`);
  const ending = rules.maxBlocks ? `hookctl let the turn end ${blocks.whyLetGo}` : 'The turn ended';
  call.note('the turn ended in the middle of a run');
  return {
    messages: [
      `hookctl: the workflow "${id}" is not finished. ${ending}, with its run ${workflow.position(underWay)}. Tell the agent to go on, or end the run with \`${workflow.command('reset')}\`.`,
    ],
  };
}
