import { findBaseline } from '../baseline/find.js';
import { inProfile, isCurrentProfile } from '../clients/profiles.js';
import { gatherEvidence } from '../evidence/counts.js';
import type { Scope } from '../model/plan.js';
import { type Profile, profileNameOf } from '../model/profile.js';
import { withEnvironment } from '../support/environment.js';
import { groupBy } from '../support/json.js';
import { isInside } from '../support/paths.js';
import { type Checked, whatWasChecked } from './checked.js';
import { ofRepository, withoutUser } from './ci.js';
import { type DoctorContext, readContext } from './context.js';
import type { Finding } from './finding.js';
import { RULES } from './rules/index.js';
import { byGravity, findingKey, runRules } from './runner.js';
import type { Reach } from './sources.js';

async function check(context: DoctorContext): Promise<Finding[]> {
  const evidence = await gatherEvidence(context.plan ?? { scope: context.scope, chains: {}, plugins: [] });
  return runRules(RULES, { ...context, evidence, atSessionStart: false });
}

/** Each finding once. One that is not true of every profile says which it is true of. */
function mergeProfiles(
  runs: readonly { profile?: Profile; findings: Finding[] }[],
  profiles: readonly Profile[],
): Finding[] {
  const found = runs.flatMap(({ profile, findings }) => findings.map((finding) => ({ profile, finding })));
  const merged = [...groupBy(found, ({ finding }) => findingKey(finding)).values()].flatMap((alike) => {
    const finding = alike[0]?.finding;
    const names = alike.length < runs.length ? alike.flatMap(({ profile }) => profile?.name ?? []) : [];
    return finding
      ? { ...finding, profile: profileNameOf(profiles, finding.file ?? '/') ?? (names.join(', ') || undefined) }
      : [];
  });
  return merged.sort(byGravity);
}

function mainFileOf({ scope, plan, files }: DoctorContext): string {
  const own = files.filter(({ path, text }) => text && isInside(scope.root, path));
  return plan?.baseline.file ?? findBaseline(scope) ?? (own[0] ?? files.find(({ text }) => text))?.path ?? scope.root;
}

export interface Diagnosis {
  /** Gravest first. */
  findings: Finding[];
  checked: Checked;
  scope: Scope;
  /** The baseline, or else a file that has hooks or settings. */
  mainFile: string;
}

async function examine(scope: Scope, { ci, onProgress }: Reach): Promise<Diagnosis> {
  const reach = { published: true, ci, onProgress };
  const context = await readContext(scope, undefined, reach);
  const { plan } = context;
  const profiles = context.plans.flatMap((each) => each.profiles);
  const runs = [
    { profile: profiles.find((each) => each.name && isCurrentProfile(each)), findings: await check(context) },
  ];
  // A project is checked with the profile that is in use, and the user's scope with each.
  for (const profile of plan?.profiles.filter((each) => !isCurrentProfile(each)) ?? [])
    runs.push({
      profile,
      findings: await inProfile(profile, async () => check(await readContext(scope, plan, reach))),
    });
  const findings = mergeProfiles(runs, profiles);
  return {
    findings: ci ? (await ofRepository(findings, context)).sort(byGravity) : findings,
    checked: whatWasChecked(context),
    scope,
    mainFile: mainFileOf(context),
  };
}

/** Every finding for a scope, with or without a baseline. Reads only, and runs none of the project's code. */
export function diagnose(scope: Scope, reach: Reach = {}): Promise<Diagnosis> {
  return reach.ci ? withEnvironment(withoutUser(), () => examine(scope, reach)) : examine(scope, reach);
}
