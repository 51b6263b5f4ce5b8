import type { PastCall } from '../clients/types/history.js';
import { textField } from '../model/verdict.js';
import type { RunRecord } from '../store/ledger.js';
import { formatDuration } from '../support/duration.js';
import { formatPlace } from '../support/errors.js';
import type { JsonObject } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { maskSecrets } from '../support/secrets.js';
import type { BlockedRun } from './blocks.js';
import type { RecordedRun } from './client-runs.js';

export const maskedInput = ({ tool_input }: PastCall) => maskSecrets(tool_input) as JsonObject;

/** `Bash  git push`, with secrets masked. */
export function describeCall(call: PastCall): string {
  const input = maskedInput(call);
  const file = textField(input, 'file_path') ?? textField(input, 'notebook_path');
  return `${call.tool_name}  ${textField(input, 'command') ?? (file ? displayPath(file) : JSON.stringify(input))}`;
}

/** The ledger counts a question, and a reply that ends the turn, as successful runs. */
export function outcomeOf({ outcome, ruling }: RunRecord): RunRecord['outcome'] | 'asked' {
  if (outcome !== 'ok' || !ruling) return outcome;
  return ruling === 'ask' ? 'asked' : 'blocked';
}

export const durationOf = ({ ms, isUntimed }: RecordedRun) => (isUntimed ? '' : formatDuration(ms));

/** How JSON output names a run's hook, and its source. */
export const hookData = ({ hook, candidates, from }: RecordedRun) => ({
  hook: candidates ? null : hook,
  candidates,
  from: from ?? 'ledger',
});

/** A block's details, each with its label. */
export function detailsOf({ run, call, reason, place, scope }: BlockedRun): [label: string, text: string][] {
  const missing = run.tool && `${run.tool}  (the client's transcript does not have this call)`;
  const shown = call ? describeCall(call) : missing;
  const nowhere = run.candidates
    ? "the client's record does not say which hook it was"
    : `not in the ${scope.kind}'s ${run.from ? 'files as they are' : 'baseline as it is'} today`;
  return [
    ...(shown ? [['call', shown] as [string, string]] : []),
    ['reason', reason],
    ['declared', place ? formatPlace(place) : nowhere],
  ];
}
