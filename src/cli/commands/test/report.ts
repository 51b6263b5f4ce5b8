import { CLIENTS } from '../../../clients/index.js';
import type { StepResult } from '../../../dispatch/step.js';
import { describeExpectation } from '../../../evidence/describe.js';
import type { EventName } from '../../../model/events.js';
import { rulesOf } from '../../../model/events.js';
import type { Step } from '../../../model/plan.js';
import { formatDuration } from '../../../support/duration.js';
import { type JsonObject, tryParseJson } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { maskSecrets, maskText } from '../../../support/secrets.js';
import { oneLine, printable } from '../../../support/text.js';
import { localTime } from '../../../support/time.js';
import { foundOf } from '../../../testing/found-step.js';
import { type HookSet, originOf } from '../../../testing/hook-set.js';
import type { LastCall } from '../../../testing/last-call.js';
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

/** A hook's source, and the file that declares it as seen from the working folder. */
function placeOf(hooks: HookSet, step: Step): { source: string; layer: string } {
  const { source, file } = originOf(hooks, step);
  return { source, layer: displayPath(file) };
}

function describeLast({ kind, session, time, fields }: LastCall): string {
  const when = localTime(new Date(time).toISOString());
  const where = `${fields.agent_id ? 'a subagent of ' : ''}session ${oneLine(session.id)}`;
  return kind === 'session'
    ? `With the transcript and the folder of ${where}, last active ${when}. The other fields are a sample's.`
    : `The ${kind} of ${when}, in ${where}.`;
}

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
    ...detail('note', step.standalone?.if ? `The hook's "if" was not tried: ${step.standalone.if}` : undefined),
    ...(contexts.includes(stdout.trim()) ? [] : detail(isUnread && !error && !malformed ? 'unread' : 'stdout', stdout)),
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
  const { hooks, client, event, subject, payload, last, results, skipped, reply } = run;
  const origin = (step: Step) => {
    const { source, layer } = placeOf(hooks, step);
    return showsOrigin || foundOf(step) ? `  (${oneLine(source)}, ${layer})` : '';
  };
  const input = payload.tool_input ?? payload.prompt;
  const hasChain = [...results.map(({ step }) => step), ...skipped].some(({ standalone }) => !standalone);
  return [
    paint('bold', [event, subject].filter(Boolean).join(' ')) +
      (input ? paint('dim', `  ${oneLine(maskText(JSON.stringify(input)), 100)}`) : ''),
    ...(last ? [paint('dim', `  ${describeLast(last)}`)] : []),
    ...results.flatMap((result) => describeResult(result, event, origin(result.step))),
    ...skipped.map((step) => paint('dim', `  ${step.id}  skipped: ${oneLine(whySkipped(step))}${origin(step)}`)),
    ...(hasChain
      ? [`${CLIENTS[client].title} would get${reply ? `:\n${printable(maskText(reply))}` : ' no reply, and go on.'}`]
      : []),
  ].join('\n');
}

/** The shape of `test --json`. */
export function testRunData({ hooks: set, payload, last, results, skipped, reply, ...run }: TestRun): object {
  // What the user gave is shown as it is. A real call, and what a hook makes of it, may hold secrets.
  const shown = (value: unknown) => (last ? maskSecrets(JSON.parse(JSON.stringify(value))) : value);
  const hooks = results.map((result) => {
    const { step, outcome, ms, error, malformed, process, verdict } = result;
    const { extra, ...said } = verdict;
    return {
      id: step.id,
      ...placeOf(set, step),
      outcome,
      ms,
      error,
      malformed,
      ...(shown(said) as JsonObject),
      stdout: maskText(process?.stdout.toString() ?? '') || undefined,
      stderr: maskText(process?.stderr.toString() ?? '') || undefined,
      evidence: evidenceOf(result),
    };
  });
  return {
    source: set.scope.kind,
    ...run,
    payload: shown(payload),
    last: last && { session: last.session.id, client: last.session.client, time: new Date(last.time).toISOString() },
    hooks,
    skipped: skipped.map(({ id }) => id),
    reply: shown(tryParseJson(reply) ?? (reply || null)),
  };
}
