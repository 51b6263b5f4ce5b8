import { hookctl } from '../../../doctor/commands.js';
import { diagnoseHook } from '../../../doctor/diagnose.js';
import { reportText } from '../../../doctor/reporters/text.js';
import { recordCounts } from '../../../evidence/counts.js';
import type { ExpectSpec, HookSpec } from '../../../model/hook-spec.js';
import { allSteps, type Chains, type Scope } from '../../../model/plan.js';
import { readChains } from '../../../store/applied.js';
import { isEjected } from '../../../store/ejection.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { resolve } from '../../../support/path.js';
import { displayPath } from '../../../support/paths.js';
import { someOf } from '../../../support/text.js';
import { addHook, portablePath } from '../../../sync/adopt/add.js';
import { followUps } from '../../../sync/apply/describe.js';
import { printChanges, sayLateModule } from '../../changes.js';
import { refuseOrderAcrossScopes } from '../../other-scope.js';
import { EXIT, paint, print, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { AddOptions } from './command.js';

const oneOrMany = <T>(items: T[] | undefined) => (items?.length === 1 ? items[0] : items?.length ? items : undefined);

function expectations(
  { expectFile, expectOutput, expectSqlite, table, column }: AddOptions,
  scope: Scope,
): ExpectSpec[] {
  if ((table || column) && !expectSqlite) throw new UserError('--table and --column go with --expect-sqlite.');
  if (expectSqlite && !table) throw new UserError('--expect-sqlite needs a --table.');
  // What is typed counts from the working folder, and what a baseline holds counts from its root.
  const stored = (path: string) => (/^(~|\{project\})/.test(path) ? path : portablePath(scope, resolve(path)));
  return [
    ...(expectFile ? [{ file: stored(expectFile) }] : []),
    ...(expectOutput ? [{ output: expectOutput }] : []),
    ...(expectSqlite ? [{ sqlite: stored(expectSqlite), table, ...(column && { column }) }] : []),
  ];
}

/** A second script gives an event an order, which moves the hooks that were there into a chain too. */
function describeRouting(id: string, before: Chains, after: Chains): string {
  const steps = allSteps(after).map(({ step }) => step);
  const reason = steps.find((step) => step.id === id && step.reason)?.reason;
  if (!reason) return 'The client runs it itself. To record its runs, give it "record: true" in the baseline.';
  const moved = allSteps(before)
    .filter(
      ({ client, event, step }) => step.direct && after[client]?.[event]?.find(({ id }) => id === step.id)?.reason,
    )
    .map(({ step }) => `"${step.id}"`);
  const others = moved.length > 0 ? ` So it now runs ${someOf([...new Set(moved)], 5)} too.` : '';
  return `hookctl runs it, because ${reason}.${others}`;
}

export async function runAdd(target: string, options: AddOptions): Promise<number> {
  const scope = await scopeFor(options);
  refuseOrderAcrossScopes(scope, [...(options.before ?? []), ...(options.after ?? [])]);
  const { match, cleanup, timeout, onFailure } = options;
  const spec: HookSpec = {
    on: oneOrMany(options.on),
    match,
    before: oneOrMany(options.before),
    after: oneOrMany(options.after),
    cleanup,
    timeout: Number(timeout) || timeout,
    onFailure,
    expect: oneOrMany(expectations(options, scope)),
  };
  const before = readChains(scope) ?? {};
  const { id, plan, created, notes, backup, synced } = await addHook(scope, {
    target,
    id: options.id,
    language: options.lang,
    spec,
  });
  await recordCounts(plan);
  for (const path of created) say(`Created ${displayPath(path)}`);
  say(
    `Added "${id}" to ${displayPath(plan.baseline.file)}${backup ? ` (\`${commandFor(scope, `undo ${backup.id}`)}\` takes it out)` : ''}`,
  );
  printChanges(synced.applied);
  const routing = isEjected(scope) ? [] : [describeRouting(id, before, plan.chains)];
  [...routing, ...followUps(plan, synced.applied), ...notes, ...synced.problems].forEach(say);
  sayLateModule(plan);
  const findings = await diagnoseHook(scope, id);
  if (findings.length > 0) print(`\n${reportText({ findings }, paint)}\n`);
  const cases = created.length > 1 ? `, and run its cases with \`${commandFor(scope, 'test --cases')}\`` : '';
  if (created.length > 0 && spec.expect)
    say(`The new script is only an example. Edit it so that it produces what you expect, or its test will fail.`);
  say(`Try it with ${hookctl(scope, 'test', id)}${cases}.`);
  return synced.problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
