import { dirname } from 'node:path';
import { pass, textField, type Verdict } from '../../model/verdict.js';
import { displayPath } from '../../support/paths.js';
import { count, shellQuote } from '../../support/text.js';
import { StateFile } from '../state.js';
import type { BuiltinCall, BuiltinRun } from '../types.js';
import { faultOf, retire, tracePaths, type WrapUpRules } from './traces.js';

/** The blocks of one turn. A session has one Stop at a time, so this needs no lock. */
interface Tally {
  blocks: number;
  turn?: string;
  /** The client has shown that it sets `stop_hook_active`. */
  flagged: boolean;
}

const turnOf = ({ input }: BuiltinCall) => textField(input, 'prompt_id') ?? textField(input, 'turn_id');

/** An interrupted turn has no last Stop, so its tally is still there. In doubt it stands, which cannot loop. */
function blocksSoFar(stored: Tally | undefined | 'damaged', call: BuiltinCall): number {
  const isRepeat = call.input.stop_hook_active;
  if (stored === 'damaged') return isRepeat === true ? Number.POSITIVE_INFINITY : 0;
  if (!stored) return 0;
  const isNewTurn = isRepeat !== true && (stored.turn !== turnOf(call) || (stored.flagged && isRepeat === false));
  return isNewTurn ? 0 : stored.blocks;
}

function block({ reason }: WrapUpRules, faults: { path: string; fault?: string }[], { id }: BuiltinCall): Verdict {
  const folders = [...new Set(faults.map(({ path }) => shellQuote(dirname(path))))];
  const command = `mkdir -p ${folders.join(' ')} && touch ${faults.map(({ path }) => shellQuote(path)).join(' ')}`;
  const text = [
    `"${id}" keeps this turn from ending. ${reason ?? 'Wrap up first.'}`,
    ...faults.map(({ path, fault }) => `- The trace ${path} ${fault}.`),
    `When the work that a trace stands for is done, leave it by writing that file, or with: ${command}`,
  ];
  return { decision: 'deny', reasons: [text.join('\n')] };
}

export const runWrapUp: BuiltinRun<WrapUpRules> = (rules, call) => {
  const paths = tracePaths(rules, call);
  const faults = paths.map((path) => ({ path, fault: faultOf(path, rules.freshMs) })).filter(({ fault }) => fault);
  const tally = new StateFile<Tally>(call.sessionDir, `wrap-up-${call.id}`, ({ blocks }) => Number.isInteger(blocks));
  const blocks = blocksSoFar(tally.read(), call);
  if (faults.length > 0 && blocks < rules.maxBlocks) {
    // If this cannot be written, the error ends the hook before it blocks: a block that is not counted could loop.
    tally.write({ blocks: blocks + 1, turn: turnOf(call), flagged: call.input.stop_hook_active === true });
    return block(rules, faults, call);
  }
  if (call.blocked) return pass('Another hook blocks, so the traces would be kept.');
  tally.remove();
  if (!call.isTest) for (const path of paths) retire(path, call);
  if (faults.length === 0) return pass('Every trace is fresh, so the turn would end and they would be deleted.');
  const after = Number.isFinite(blocks) ? `after ${count(blocks, 'block')}` : 'because its count of blocks was damaged';
  const list = faults.map(({ path, fault }) => `${displayPath(path, call.project)} ${fault}`).join('; ');
  call.note(`let the turn end ${after}, with ${count(faults.length, 'trace')} not fresh`);
  return { messages: [`hookctl: "${call.id}" let the turn end ${after}, without a wrap-up: ${list}.`] };
};
