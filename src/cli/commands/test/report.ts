import { declarationOf } from '../../../baseline/declaration.js';
import { CLIENTS } from '../../../clients/index.js';
import type { StepResult } from '../../../dispatch/step.js';
import { describeExpectation } from '../../../evidence/describe.js';
import type { EventName } from '../../../model/events.js';
import { rulesOf } from '../../../model/events.js';
import type { Step } from '../../../model/plan.js';
import type { Plan } from '../../../plan/compile.js';
import { formatDuration } from '../../../support/duration.js';
import { tryParseJson } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { oneLine, printable } from '../../../support/text.js';
import type { TestRun } from '../../../testing/test-run.js';
import { detail } from '../../detail.js';
import { OUTCOME_COLOURS } from '../../outcomes.js';
import { paint } from '../../output.js';

function evidenceOf({ step, evidence = {} }: StepResult): { expects: string; seen: boolean }[] {
  return step.expect
    .filter(({ key }) => key in evidence)
    .map((each) => ({ expects: describeExpectation(each), seen: evidence[each.key] === true }));
}

export function isFaulty(result: StepResult): boolean {
  return Boolean(result.error || result.malformed) || evidenceOf(result).some(({ seen }) => !seen);
}

/** The file that declares a hook, as seen from the working folder. */
const layerOf = ({ baseline }: Plan, id: string) => displayPath(declarationOf(baseline, id)?.file ?? baseline.file);

function describeResult(result: StepResult, event: EventName, origin: string): string[] {
  const { step, outcome, ms, verdict, error, malformed, process, notes = [] } = result;
  const {
    decision,
    reasons = [],
    contexts = [],
    messages = [],
    explanations = [],
    halt,
    updatedInput,
    updatedOutput,
  } = verdict;
  const [stdout = '', stderr = ''] = [process?.stdout.toString(), process?.stderr.toString()];
  const isUnread = !stdout.trimStart().startsWith('{') && !rulesOf(event).plain && !step.standalone;
  const exit = process?.ending.kind === 'exited' && process.ending.code !== 0 ? `, exit ${process.ending.code}` : '';
  const place = step.standalone ? ', standalone: the client reads its output itself' : step.direct ? ', direct' : '';
  return [
    `  ${paint('bold', step.id)}  ${paint(OUTCOME_COLOURS[outcome], outcome)}${paint('dim', `  ${formatDuration(ms)}${exit}${place}${origin}`)}`,
    ...detail('problem', error ?? malformed),
    ...detail('decision', decision),
    ...reasons.flatMap((text) => detail('reason', text)),
    ...contexts.flatMap((text) => detail('context', text)),
    ...messages.flatMap((text) => detail('message', text)),
    ...detail('ends turn', halt && (halt.join('\n') || 'yes')),
    ...detail('input', JSON.stringify(updatedInput)),
    ...detail('output', JSON.stringify(updatedOutput)),
    ...explanations.flatMap((text) => detail('why', text)),
    ...notes.flatMap((text) => detail('note', text)),
    ...(error || malformed || step.standalone ? detail('stdout', stdout) : isUnread ? detail('unread', stdout) : []),
    ...(reasons.some((reason) => reason.endsWith(stderr.trim())) ? [] : detail('stderr', stderr)),
    ...evidenceOf(result).flatMap(({ expects, seen }) =>
      detail('evidence', `${expects}: ${seen ? 'seen' : 'NOT seen'}`),
    ),
  ];
}

const whySkipped = ({ action, match }: Step) =>
  action.kind === 'client'
    ? 'only the client can run it'
    : match
      ? `it matches only ${match}`
      : 'this payload is not for it';

export function describeTestRun(run: TestRun, showsOrigin: boolean): string {
  const { plan, client, event, subject, payload, results, skipped, reply } = run;
  const origin = ({ id }: Step) => (showsOrigin ? `  (${plan.scope.kind}, ${layerOf(plan, id)})` : '');
  const input = payload.tool_input ?? payload.prompt;
  const hasChain = [...results.map(({ step }) => step), ...skipped].some(({ standalone }) => !standalone);
  return [
    paint('bold', [event, subject].filter(Boolean).join(' ')) +
      (input ? paint('dim', `  ${oneLine(maskText(JSON.stringify(input)), 100)}`) : ''),
    ...results.flatMap((result) => describeResult(result, event, origin(result.step))),
    ...skipped.map((step) => paint('dim', `  ${step.id}  skipped: ${oneLine(whySkipped(step))}${origin(step)}`)),
    ...(hasChain
      ? [`${CLIENTS[client].title} would get${reply ? `:\n${printable(maskText(reply))}` : ' no reply, and go on.'}`]
      : []),
  ].join('\n');
}

/** The shape of `test --json`. */
export function testRunData({ plan, results, skipped, reply, ...run }: TestRun): object {
  const hooks = results.map((result) => {
    const { step, outcome, ms, error, malformed, process, verdict } = result;
    const { extra, ...said } = verdict;
    return {
      id: step.id,
      source: plan.scope.kind,
      layer: layerOf(plan, step.id),
      outcome,
      ms,
      error,
      malformed,
      ...said,
      stderr: maskText(process?.stderr.toString() ?? '') || undefined,
      evidence: evidenceOf(result),
    };
  });
  return {
    source: plan.scope.kind,
    ...run,
    hooks,
    skipped: skipped.map(({ id }) => id),
    reply: tryParseJson(reply) ?? (reply || null),
  };
}
