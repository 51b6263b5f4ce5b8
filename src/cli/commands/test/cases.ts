import { resolve } from 'node:path';
import { caseFilesIn, casesFolder, EXAMPLE_CASE, readCases, type TestCase } from '../../../baseline/case-file.js';
import { isKnownTool } from '../../../baseline/case-mistakes.js';
import type { CaseStep } from '../../../baseline/case-schema.js';
import type { ClientId } from '../../../model/clients.js';
import { allSteps, type Scope } from '../../../model/plan.js';
import { formatPlace, UserError } from '../../../support/errors.js';
import { statOf } from '../../../support/files.js';
import { displayPath, isInside } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { count, oneLine } from '../../../support/text.js';
import { type CaseResult, runCase } from '../../../testing/case-run.js';
import { clientsOf, committedHooks, type HookSet, hookSetOf } from '../../../testing/hook-set.js';
import { type Stage, withStage } from '../../../testing/stage.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { sayIfUsers, scopeFor } from '../../scope.js';
import { exitOnSignals } from '../../signals.js';
import type { TestOptions } from './command.js';
import { usersPlan, type View, viewOf } from './find-hooks.js';

function describeSkipped(skipped: readonly string[]): string[] {
  const names = skipped.map((path) => oneLine(displayPath(path))).join(', ');
  return names
    ? [`Skipped ${names}. A case file ends in .yaml or .yml, and is neither hidden nor in node_modules.`]
    : [];
}

const hasCases = (scope: Scope) => caseFilesIn(casesFolder(scope)).files.length > 0;

/** The user's baseline is tested when the cases are its own, or when files are named and the project has no hooks. */
function hooksFor(view: View, named: readonly string[]): HookSet {
  const { plan, context } = view;
  const own = hookSetOf(context, committedHooks(context), plan);
  const isEmpty = !plan && clientsOf(own).length === 0;
  const users = usersPlan(view);
  const areUsers = ({ scope }: HookSet) =>
    named.length > 0
      ? isEmpty || named.every((name) => isInside(casesFolder(scope), resolve(name)))
      : !hasCases(context.scope) && hasCases(scope);
  if (users && areUsers(users)) return users;
  if (!isEmpty) return own;
  const [problem] = context.files.flatMap(({ error }) => error ?? []);
  throw (
    problem ??
    new UserError(`This ${context.scope.kind} has no baseline, and no hook in its own files, to run cases on.`)
  );
}

function clientFor(hooks: HookSet, { client: named }: TestOptions): ClientId {
  const clients = clientsOf(hooks);
  const client = named ?? clients[0];
  if (client && clients.includes(client)) return client;
  const subject = hooks.baseline ? 'The baseline governs' : 'The hooks here are for';
  throw new UserError(`${subject} ${clients.join(', ') || 'no client'}, so ${client ?? 'none'} cannot be simulated.`);
}

function filesOf(scope: Scope, named: readonly string[]): { files: string[]; skipped: string[] } {
  const paths = named.length > 0 ? named.map((name) => resolve(name)) : [casesFolder(scope)];
  const found = paths.map((path) =>
    named.length === 0 || statOf(path)?.isDirectory() ? caseFilesIn(path) : { files: [path], skipped: [] },
  );
  const files = [...new Set(found.flatMap((each) => each.files))];
  const skipped = [...new Set(found.flatMap((each) => each.skipped))].filter((path) => !files.includes(path));
  if (files.length > 0) return { files, skipped };
  describeSkipped(skipped).forEach(say);
  const folders = paths.map((path) => displayPath(path)).join(', ');
  throw new UserError(`There is no case file (*.yaml) in ${folders}. One looks like this:${EXAMPLE_CASE}`);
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

export async function runCases(named: readonly string[], options: TestOptions): Promise<number> {
  const scope = await scopeFor(options);
  const view = await viewOf(scope);
  const set = hooksFor(view, named);
  sayIfUsers(set.scope, scope);
  const client = clientFor(set, options);
  const { files, skipped } = filesOf(set.scope, named);
  const hooks = allSteps(set.chains);
  const events = hooks.map(({ event }) => event);
  const tools = hooks.flatMap(({ step }) => step.match?.match(/[\w-]+/g) ?? []);
  const cases = files.flatMap((file) => readCases(file, { events, tools }));
  const play = async (stage: Stage) => {
    const done: CaseResult[] = [];
    for (const testCase of cases) done.push(await runCase(stage, client, testCase));
    return done;
  };
  const results = await withStage(set, exitOnSignals(), play, scope);

  const failed = results.filter(({ failure }) => failure).length;
  const passed = results.length - failed;
  const warnings = [
    ...describeSkipped(skipped),
    ...unknownTools(cases, tools),
    ...new Set(results.flatMap((result) => result.warnings)),
  ];
  if (options.json) printJson({ passed, failed, cases: results.map(caseData), warnings });
  else {
    results.flatMap(describeFailure).forEach((line) => void print(line));
    warnings.forEach(say);
    const tally = failed > 0 ? `${passed} passed, ${paint('red', `${failed} failed`)}` : paint('green', 'all passed');
    print(`${count(results.length, 'case')} in ${count(files.length, 'file')}: ${tally}.`);
  }
  return failed > 0 ? EXIT.found : EXIT.fine;
}
