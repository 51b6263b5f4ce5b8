import { readCases, type TestCase } from '../../../baseline/case-file.js';
import { isKnownTool } from '../../../baseline/case-mistakes.js';
import type { CaseStep } from '../../../baseline/case-schema.js';
import type { ClientId } from '../../../model/clients.js';
import { allSteps } from '../../../model/plan.js';
import { formatPlace, UserError } from '../../../support/errors.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { count, oneLine } from '../../../support/text.js';
import { type CaseResult, runCase } from '../../../testing/case-run.js';
import { clientsOf, type HookSet } from '../../../testing/hook-set.js';
import { type Stage, withStage } from '../../../testing/stage.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { sayIfUsers, scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { viewOf } from './find-hooks.js';
import { describeSkipped, findSuites, type Suite } from './suites.js';

function clientFor(hooks: HookSet, { client: named }: TestOptions): ClientId {
  const clients = clientsOf(hooks);
  const client = named ?? clients[0];
  if (client && clients.includes(client)) return client;
  const subject = hooks.baseline ? 'The baseline governs' : 'The hooks here are for';
  throw new UserError(`${subject} ${clients.join(', ') || 'no client'}, so ${client ?? 'none'} cannot be simulated.`);
}

function unknownTools(cases: readonly TestCase[], ownTools: readonly string[]): string[] {
  return cases
    .flatMap(({ steps }) => steps)
    .flatMap(({ tool, place }) =>
      tool === undefined || isKnownTool(tool, ownTools)
        ? []
        : `${formatPlace(place)}: neither hookctl nor the baseline knows a tool "${oneLine(tool)}". Use a name such as Bash, Edit or mcp__SERVER__TOOL.`,
    );
}

function describeStep({ on, tool, command, input, payload }: CaseStep): string {
  const fields = input ?? payload;
  return maskText([on, tool, command ?? (fields && JSON.stringify(fields))].filter(Boolean).join(' '));
}

function describeFailure({ name, place, failure }: CaseResult): string[] {
  if (!failure) return [];
  const row = (label: string, text: string) => `  ${paint('dim', label.padEnd(10))}${oneLine(text, 400)}`;
  return [
    `${paint('red', 'FAIL')} ${paint('bold', formatPlace(place))}  ${oneLine(name)}`,
    row('step', describeStep(failure.step)),
    row('expected', failure.expected),
    row('got', failure.got),
    ...failure.details.map((detail) => row('', detail)),
    '',
  ];
}

function caseData({ name, place, failure }: CaseResult): object {
  const { step, ...mismatch } = failure ?? {};
  return { name, file: displayPath(place.file), line: place.line, passed: !failure, ...mismatch };
}

/** Reads a suite's files, so that a mistake in any suite is reported before a hook runs. */
function prepare({ hooks, files }: Suite, options: TestOptions) {
  const client = clientFor(hooks, options);
  const steps = allSteps(hooks.chains);
  const events = steps.map(({ event }) => event);
  const tools = steps.flatMap(({ step }) => step.match?.match(/[\w-]+/g) ?? []);
  return { hooks, client, tools, cases: files.flatMap((file) => readCases(file, { events, tools })) };
}

export async function runCases(named: readonly string[], options: TestOptions): Promise<number> {
  const scope = await scopeFor(options);
  const { suites, skipped } = findSuites(await viewOf(scope), named);
  for (const { hooks } of suites) sayIfUsers(hooks.scope, scope);
  const prepared = suites.map((suite) => prepare(suite, options));
  const signal = exitOnSignals();
  const results: CaseResult[] = [];
  for (const { hooks, client, cases } of prepared) {
    const play = async (stage: Stage) => {
      for (const testCase of cases) results.push(await runCase(stage, client, testCase));
    };
    await withStage(hooks, signal, play, scope);
  }

  const failed = results.filter(({ failure }) => failure).length;
  const passed = results.length - failed;
  const warnings = [
    ...describeSkipped(skipped),
    ...prepared.flatMap(({ cases, tools }) => unknownTools(cases, tools)),
    ...new Set(results.flatMap((result) => result.warnings)),
  ];
  if (options.json) printJson({ passed, failed, cases: results.map(caseData), warnings });
  else {
    results.flatMap(describeFailure).forEach((line) => void print(line));
    warnings.forEach(say);
    const tally = failed > 0 ? `${passed} passed, ${paint('red', `${failed} failed`)}` : paint('green', 'all passed');
    print(
      `${count(results.length, 'case')} in ${count(suites.flatMap(({ files }) => files).length, 'file')}: ${tally}.`,
    );
  }
  return failed > 0 ? EXIT.found : EXIT.fine;
}
