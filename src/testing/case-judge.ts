import type { CaseStep } from '../baseline/case-schema.js';
import type { StepResult } from '../dispatch/step.js';
import type { EventName } from '../model/events.js';
import { type Ruling, rulingOf, wordFor } from '../model/ruling.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { maskText } from '../support/secrets.js';

/** How a step differs from what its case expects. */
export interface Mismatch {
  expected: string;
  got: string;
  /** What the hooks said, one a line. */
  details: string[];
}

/** The hooks' results for a step's event and, if the call was allowed, for the call's end. */
export interface StepOutcome {
  event: EventName;
  results: StepResult[];
  later: StepResult[];
}

const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();

/** All that a hook told the model and the user. */
function wordsOf({ reasons = [], halt = [], contexts = [], messages = [] }: Verdict): string {
  return [...new Set([...reasons, ...halt, ...contexts, ...messages])].join('\n');
}

export function rulingOfAll(event: EventName, results: readonly StepResult[]): Ruling {
  return rulingOf(event, mergeVerdicts(results.map(({ verdict }) => verdict)));
}

function describe({ step, verdict }: StepResult): string[] {
  const said = wordsOf(verdict) || verdict.explanations?.join(' ');
  return said ? [`${step.id}: ${maskText(squeezed(said))}`] : [];
}

/** Undefined when the step went as expected. */
export function judgeStep(step: CaseStep, { event, results, later }: StepOutcome): Mismatch | undefined {
  const { expect = 'allow', by, says } = step;
  const wanted = expect === 'block' ? 'deny' : expect;
  const ruling = rulingOfAll(event, results);
  const deciders =
    ruling === 'allow' ? [...results, ...later] : results.filter(({ verdict }) => rulingOf(event, verdict) === ruling);
  const meant = deciders.filter((result) => by === undefined || result.step.id === by);
  const deciding = meant.filter(
    ({ verdict }) => says === undefined || squeezed(wordsOf(verdict)).includes(squeezed(says)),
  );
  // A guard that crashes and fails closed denies everything, which proves nothing about its rule.
  const working = deciding.filter(({ error }) => !error || says !== undefined);
  const isPlainAllow = wanted === 'allow' && by === undefined && says === undefined;
  if (ruling === wanted && (isPlainAllow || working.length > 0)) return undefined;

  const names = ruling === 'allow' ? [] : [...new Set(deciders.map((result) => result.step.id))];
  const got = [wordFor(ruling, event), names.length > 0 && ` by ${names.join(', ')}`];
  if (ruling === wanted && deciding.length > 0) got.push(', but only because it failed');
  else if (ruling === wanted && says !== undefined && (meant.length > 0 || !by)) got.push(', without those words');
  else if (ruling === wanted && ruling === 'allow') got.push(`, but ${by} did not run`);
  const shown = ruling === 'allow' ? meant : deciders;
  return {
    expected: [expect, by && ` by ${by}`, says && `, saying "${says}"`].filter(Boolean).join(''),
    got: got.filter(Boolean).join(''),
    details: shown.flatMap(describe),
  };
}
