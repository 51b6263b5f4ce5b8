// What the ledger keeps of a run that blocked or failed, for `hookctl why`. Nothing here runs for any other.

import { withoutQuotes } from '../model/quotes.js';
import { reasonOf, rulingOf } from '../model/ruling.js';
import { textField } from '../model/verdict.js';
import { inputMark, type RunExplanation } from '../store/ledger.js';
import { maskSecrets } from '../support/secrets.js';
import type { HookCall } from './hook-call.js';
import type { StepResult } from './step.js';

const REASON_LIMIT = 2000;

/** Masked before it is cut, so that no secret is left half recognisable. */
function storable(reason: string): string {
  const masked = String(maskSecrets(reason.slice(0, 2 * REASON_LIMIT)));
  return masked.length > REASON_LIMIT ? `${masked.slice(0, REASON_LIMIT)}…` : masked;
}

export function explainRun({ verdict, error, input }: StepResult, call: HookCall): RunExplanation | undefined {
  const ruling = rulingOf(call.event, verdict);
  if (ruling === 'allow' && !error) return undefined;
  // The transcript has the call as the model made it, before any hook's rewrite.
  const judged = (call.inputs.length > 1 && input) || call.common;
  return {
    ...(ruling !== 'allow' && { ruling, reason: storable(withoutQuotes(reasonOf(verdict), judged)) }),
    tool: textField(judged, 'tool_name'),
    mark: judged.tool_input === undefined ? undefined : inputMark(judged.tool_input),
    transcript: textField(judged, 'transcript_path'),
    project: call.project,
  };
}
