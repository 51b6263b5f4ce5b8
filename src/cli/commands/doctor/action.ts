import { findScope } from '../../../baseline/find.js';
import { layerIn } from '../../../baseline/own-layer.js';
import { type Diagnosis, diagnose, diagnoseFolders } from '../../../doctor/diagnose.js';
import type { Finding } from '../../../doctor/finding.js';
import { placesOf } from '../../../doctor/fold.js';
import { reportJson } from '../../../doctor/reporters/json.js';
import { reportSarif } from '../../../doctor/reporters/sarif.js';
import { reportFolders, reportText } from '../../../doctor/reporters/text.js';
import { isPublisher } from '../../../doctor/sources.js';
import type { Scope } from '../../../model/plan.js';
import { settleState } from '../../../store/lock.js';
import { commandFor, projectScope } from '../../../store/scope.js';
import { UserError, workingFolder } from '../../../support/errors.js';
import { realPath, statOf } from '../../../support/files.js';
import { resolve } from '../../../support/path.js';
import { isInside } from '../../../support/paths.js';
import { repositoryOf } from '../../../support/repository.js';
import { EXIT, paint, print, printJson, say } from '../../output.js';
import { READING_RECORDS, withProgress } from '../../progress.js';
import type { DoctorOptions } from './command.js';
import { repairAll } from './repair.js';

function scopeOf(folder: string, { user, ci }: DoctorOptions): Scope {
  const scope = findScope(folder, { user });
  return ci && scope.kind === 'user' ? projectScope(folder) : scope;
}

/** A plugin's or a layer's folder is checked by itself, also inside a larger repository. */
function namedScope(name: string, options: DoctorOptions): Scope {
  const folder = realPath(resolve(workingFolder(), name));
  if (!statOf(folder)?.isDirectory()) throw new UserError(`${name} is not a folder. Name a repository's folder.`);
  return isPublisher(folder) || layerIn(folder) ? projectScope(folder) : scopeOf(folder, options);
}

async function examine(named: readonly Scope[], options: DoctorOptions): Promise<Diagnosis[]> {
  const { ci, fix } = options;
  const here = () => scopeOf(realPath(workingFolder()), options);
  if (!ci) for (const scope of named.length > 0 ? named : [here()]) await settleState(scope);
  const look = () =>
    withProgress(READING_RECORDS, async (onProgress) =>
      named.length > 0 ? diagnoseFolders(named, { ci, onProgress }) : [await diagnose(here(), { ci, onProgress })],
    );
  return fix ? repairAll(look) : look();
}

function printText(diagnoses: readonly Diagnosis[], folders: readonly string[], { ci, fix }: DoctorOptions): void {
  const [only] = diagnoses;
  if (!only) return;
  if (diagnoses.length > 1) print(reportFolders(diagnoses, paint));
  else {
    say(`Checked the ${only.scope.kind === 'user' ? "user's hooks" : `hooks of ${only.scope.root}`}\n`);
    print(reportText(only, paint));
  }
  const fixable = diagnoses
    .flatMap(({ findings }) => findings)
    .filter((finding) => placesOf(finding).some(({ repair }) => repair)).length;
  const command = folders.length > 0 ? '--fix' : commandFor(only.scope, `doctor ${ci ? '--ci ' : ''}--fix`);
  if (fixable > 0 && !fix) say(`\`${command}\` repairs ${fixable} of these.`);
}

/** Code scanning takes a path to count from the repository's top, wherever a job has checked that out and runs. */
function checkoutOf(diagnoses: readonly Diagnosis[]): string {
  const here = realPath(workingFolder());
  const roots = diagnoses.map(({ scope }) => scope.root);
  const [first = here] = roots;
  const tops = [repositoryOf(here), repositoryOf(first), here, first];
  return tops.find((top) => top && roots.every((root) => isInside(top, root))) ?? here;
}

export async function runDoctor(folders: readonly string[], options: DoctorOptions): Promise<number> {
  const { json, sarif, strict, user } = options;
  if (user && folders.length > 0) throw new UserError('--user takes no folder. Give one or the other.');
  const named = new Map(folders.map((name) => namedScope(name, options)).map((scope) => [scope.root, scope]));
  const diagnoses = await examine([...named.values()], options);

  if (sarif) printJson(reportSarif(diagnoses, checkoutOf(diagnoses)));
  else if (json) printJson(reportJson(diagnoses));
  else printText(diagnoses, folders, options);
  const fails = ({ severity }: Finding) => severity === 'error' || (strict && severity === 'warning');
  return diagnoses.some(({ findings }) => findings.some(fails)) ? EXIT.found : EXIT.fine;
}
