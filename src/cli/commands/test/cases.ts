import { resolve } from 'node:path';
import { caseFilesIn, casesFolder, readCases } from '../../../baseline/case-file.js';
import type { CaseStep } from '../../../baseline/case-schema.js';
import { allSteps, type Scope } from '../../../model/plan.js';
import { loadPlan } from '../../../plan/compile.js';
import { formatPlace, UserError } from '../../../support/errors.js';
import { statOf } from '../../../support/files.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { count, oneLine } from '../../../support/text.js';
import { type CaseResult, runCase } from '../../../testing/case-run.js';
import { withStage } from '../../../testing/stage.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import { hintAtUser } from '../../user-hint.js';
import type { TestOptions } from './command.js';

const DETAILS_SHOWN = 8;

async function filesOf(scope: Scope, named: readonly string[]): Promise<string[]> {
  const paths = named.map((name) => resolve(name));
  const files =
    named.length > 0
      ? paths.flatMap((path) => (statOf(path)?.isDirectory() ? caseFilesIn(path) : path))
      : caseFilesIn(casesFolder(scope));
  if (files.length > 0) return [...new Set(files)];
  const hint = await hintAtUser(
    scope,
    (user) => caseFilesIn(casesFolder(user)).length > 0,
    "The user's baseline has some: add --user.",
  );
  throw new UserError(
    `There is no case file (*.yaml) in ${displayPath(paths[0] ?? casesFolder(scope))}.${hint} One looks like this:
  cases:
    - name: no force push
      steps:
        - { command: git push --force, expect: deny }`,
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
    ...failure.details.slice(0, DETAILS_SHOWN).map((detail) => row('', detail)),
    '',
  ];
}

function caseData({ name, place, failure }: CaseResult): object {
  const { step, ...mismatch } = failure ?? {};
  return { name, file: displayPath(place.file), line: place.line, passed: !failure, ...mismatch };
}

export async function runCases(named: readonly string[], options: TestOptions): Promise<number> {
  const plan = loadPlan(await scopeFor(options));
  const client = options.client ?? plan.clients[0];
  if (!client || !plan.clients.includes(client))
    throw new UserError(
      `The baseline governs ${plan.clients.join(', ') || 'no client'}, so ${client ?? 'none'} cannot be played.`,
    );
  const files = await filesOf(plan.scope, named);
  const events = allSteps(plan.chains).map(({ event }) => event);
  const cases = files.flatMap((file) => readCases(file, events));
  const results = await withStage(plan, exitOnSignals(), async (stage) => {
    const done: CaseResult[] = [];
    for (const testCase of cases) done.push(await runCase(stage, client, testCase));
    return done;
  });

  const failed = results.filter(({ failure }) => failure).length;
  const passed = results.length - failed;
  const warnings = [...new Set(results.flatMap((result) => result.warnings))];
  if (options.json) printJson({ passed, failed, cases: results.map(caseData), warnings });
  else {
    results.flatMap(describeFailure).forEach((line) => void print(line));
    warnings.forEach(say);
    const tally = failed > 0 ? `${passed} passed, ${paint('red', `${failed} failed`)}` : paint('green', 'all passed');
    print(`${count(results.length, 'case')} in ${count(files.length, 'file')}: ${tally}.`);
  }
  return failed > 0 ? EXIT.found : EXIT.fine;
}
