import { pass, type Verdict } from '../../model/verdict.js';
import { dirname } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { count, shellQuote } from '../../support/text.js';
import { StopBlocks } from '../stop-blocks.js';
import type { BuiltinCall, BuiltinRun } from '../types.js';
import { faultOf, retire, tracePaths, type WrapUpRules } from './traces.js';
import { forgetWork, hasWorked, noteWork } from './work.js';

function block({ reason }: WrapUpRules, faults: { path: string; fault?: string }[], { id }: BuiltinCall): Verdict {
  const folders = [...new Set(faults.map(({ path }) => shellQuote(dirname(path))))];
  const command = `mkdir -p ${folders.join(' ')} && touch ${faults.map(({ path }) => shellQuote(path)).join(' ')}`;
  const text = [
    `"${id}" keeps this turn from ending. ${reason ?? 'Wrap up first.'}`,
    ...faults.map(({ path, fault }) => `- The trace ${path} ${fault}.`),
    // A reason says how the work is done, and a trace that is merely touched would prove nothing.
    ...(reason
      ? []
      : [`When the work that a trace stands for is done, leave it by writing that file, or with: ${command}`]),
  ];
  return { decision: 'deny', reasons: [text.join('\n')] };
}

export const runWrapUp: BuiltinRun<WrapUpRules> = (rules, call) => {
  if (rules.when && call.event !== 'Stop') return noteWork(rules.when, call);
  const paths = tracePaths(rules, call);
  const needed = !rules.when || hasWorked(call) ? paths : [];
  const faults = needed.map((path) => ({ path, fault: faultOf(path, rules.freshMs) })).filter(({ fault }) => fault);
  const blocks = new StopBlocks(call, `wrap-up-${call.id}`);
  if (faults.length > 0 && blocks.take(rules.maxBlocks)) return block(rules, faults, call);
  if (call.blocked) return pass('Another hook blocks, so the traces would be kept.');
  blocks.endTurn();
  if (rules.when) forgetWork(call);
  if (!call.isTest) for (const path of paths) retire(path, call);
  if (needed.length === 0) return pass('No call of this turn is one of "when", so it needs no traces.');
  if (faults.length === 0) return pass('Every trace is fresh, so the turn would end and they would be deleted.');
  const after = blocks.whyLetGo;
  const list = faults.map(({ path, fault }) => `${displayPath(path, call.project)} ${fault}`).join('; ');
  call.note(`let the turn end ${after}, with ${count(faults.length, 'trace')} not fresh`);
  return { messages: [`hookctl: "${call.id}" let the turn end ${after}, without a wrap-up: ${list}.`] };
};
