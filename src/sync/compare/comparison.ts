import { CLIENTS } from '../../clients/index.js';
import { type Parsed, readLiveOnce } from '../../formats/live-file.js';
import type { Change } from '../../model/change.js';
import { wantedValues } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { loadPlan } from '../../plan/compile.js';
import { formatDotted } from '../../support/dotted.js';
import { describeError } from '../../support/errors.js';
import { isFile, type Stamps, stampsOf } from '../../support/files.js';
import { toList, uniqueValues, valueAt } from '../../support/json.js';
import { isPrivateFile } from '../secrets.js';
import { hasMember } from './compare-settings.js';
import type { Drift } from './drift.js';
import { inspect } from './inspect.js';

/** A baseline and its live files, as they were read at one moment. */
export interface Comparison {
  plan: Plan;
  drifts: Drift[];
  /** The rules that a client has saved in the user's own file, and that the baseline lacks. They are no drift. */
  localRules: Change[];
  /** A message for each such file that cannot be read, so that its rules are unknown. */
  localProblems: string[];
  /** Those files as they were before they were read. */
  localStamps: Stamps;
  /** The live files that git ignores, of those that have free text which a baseline might be given. */
  ignored: string[];
}

function localFiles({ scope, files }: Plan) {
  return files.flatMap((desired) => {
    if (desired.kind !== 'data' || !desired.client) return [];
    const { files: filesOf, savedRules = [] } = CLIENTS[desired.client];
    const { overrides } = filesOf(scope);
    return overrides ? { ...overrides, rules: savedRules, wanted: wantedValues(desired) } : [];
  });
}

function rulesIn({ path: file, rules, wanted }: ReturnType<typeof localFiles>[0], live: Parsed): Change[] {
  return rules
    .map((dotted) => dotted.split('.'))
    .flatMap((path) =>
      uniqueValues(toList(valueAt(live.state === 'sound' ? live.value : {}, path)))
        .filter((rule) => typeof rule === 'string' && !hasMember(valueAt(wanted, path), rule))
        .map(
          (rule): Change => ({
            file,
            key: formatDotted(path),
            kind: 'extra',
            pinned: false,
            live: rule,
            origin: 'live',
            kept: true,
            target: { type: 'member', path, isLocal: true },
          }),
        ),
    );
}

/** The part of a comparison that needs no git. */
export type FileComparison = Omit<Comparison, 'ignored'>;

export async function compareFiles(scope: Scope): Promise<FileComparison> {
  const plan = loadPlan(scope);
  const drifts = await inspect(plan);
  const locals = localFiles(plan);
  const localStamps = stampsOf(locals.map(({ path }) => path));
  const localRules: Change[] = [];
  const localProblems: string[] = [];
  for (const local of locals.filter(({ path }) => isFile(path))) {
    const live = readLiveOnce(local.path, local.format);
    if ('error' in live) localProblems.push(`No "always allow" rule could be read from ${describeError(live.error)}`);
    localRules.push(...rulesIn(local, live));
  }
  return { plan, drifts, localStamps, localRules, localProblems };
}

export async function compareScope(scope: Scope): Promise<Comparison> {
  const comparison = await compareFiles(scope);
  const ignored: string[] = [];
  for (const { desired, value } of comparison.drifts) {
    if (value && (await isPrivateFile(desired.path, scope))) ignored.push(desired.path);
  }
  return { ...comparison, ignored };
}

export function comparedStamps({ plan, drifts, localStamps }: Comparison): Stamps {
  const live = Object.fromEntries(drifts.map(({ desired, stamp }) => [desired.path, stamp]));
  return { ...plan.baseline.stamps, ...localStamps, ...live };
}
