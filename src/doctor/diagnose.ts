import { findBaseline } from '../baseline/find.js';
import { findLayer } from '../baseline/own-layer.js';
import { inProfile, isCurrentProfile, profileVariables } from '../clients/profiles.js';
import { gatherEvidence } from '../evidence/counts.js';
import type { Scope } from '../model/plan.js';
import { type Profile, profileNameOf } from '../model/profile.js';
import { userScope } from '../store/scope.js';
import { environment, withEnvironment } from '../support/environment.js';
import { workingFolder } from '../support/errors.js';
import { realPath } from '../support/files.js';
import { groupBy } from '../support/json.js';
import { isInside } from '../support/paths.js';
import { MAKE_FOLDER } from './analysis/traps/failing.js';
import { type Checked, whatWasChecked } from './checked.js';
import { ofRepository, withoutUser } from './ci.js';
import { inFolder, withVariables } from './commands.js';
import { type DoctorContext, declaredHooks, readContext } from './context.js';
import { Disk } from './disk.js';
import { dormantFindings } from './dormant.js';
import type { Finding } from './finding.js';
import { leadsOutOf } from './fix.js';
import { folded } from './fold.js';
import { scriptsOf } from './hooks.js';
import { isIgnored } from './ignored.js';
import { readLayerContext } from './layer.js';
import { beyondUser, withUser } from './one-view.js';
import { forBothHosts } from './other-host.js';
import { RULES } from './rules/index.js';
import { byGravity, byUrgency, findingKey, runRules } from './runner.js';
import type { Reach } from './sources.js';

/** A write that is bound to fail needs no finding of its own once the hook's runs have shown the failure. */
function withoutForecasts(findings: readonly Finding[]): Finding[] {
  const shown = findings.flatMap(({ id, hook }) => (id === 'hook-failing' || id === 'output-missing' ? hook : []));
  return findings.filter(({ fix, hook }) => fix !== MAKE_FOLDER || !shown.includes(hook));
}

async function check(context: DoctorContext): Promise<Finding[]> {
  const evidence = await gatherEvidence(context.plan ?? { scope: context.scope, chains: {}, plugins: [] });
  const given = { ...context, evidence, atSessionStart: false };
  const found = await forBothHosts(await runRules(RULES, given), given);
  return [...withoutForecasts(found), ...(await dormantFindings(given))].sort(byUrgency);
}

const withFixes = (findings: readonly Finding[], change: (fix: string) => string) =>
  findings.map((finding) => ({ ...finding, fix: finding.fix && change(finding.fix) }));

const RULE_IDS = RULES.map(({ id }) => id);
const inOrder = (a: Finding, b: Finding) => byUrgency(a, b) || RULE_IDS.indexOf(a.id) - RULE_IDS.indexOf(b.id);

/** Deduplicates the findings. A finding that holds in only some profiles names them. */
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

function mainFileOf({ scope, files }: DoctorContext): string {
  const own = files.filter(({ path, text }) => text && isInside(scope.root, path));
  return (own[0] ?? files.find(({ text }) => text))?.path ?? scope.root;
}

export interface Diagnosis {
  /** Most severe first, and one for each cause. */
  findings: Finding[];
  checked: Checked;
  scope: Scope;
  /** The baseline or the layer, or else a file that has hooks or settings. */
  mainFile: string;
}

/** The findings of one scope's context. A project's context has the user's hooks, but not their records or folders. */
async function examine(scope: Scope, { ci, onProgress }: Reach, disk?: Disk): Promise<Diagnosis> {
  const reach = { published: true, ci, onProgress };
  const context = await readContext(scope, undefined, reach, disk);
  const { plan } = context;
  const profiles = context.plans.flatMap((each) => each.profiles);
  const runs = [
    { profile: profiles.find((each) => each.name && isCurrentProfile(each)), findings: await check(context) },
  ];
  // A project is checked with the profile that is in use, and the user's scope with each.
  for (const profile of plan?.profiles.filter((each) => !isCurrentProfile(each)) ?? []) {
    const found = await inProfile(profile, async () => check(await readContext(scope, plan, reach)));
    runs.push({ profile, findings: withFixes(found, (fix) => withVariables(fix, profileVariables(profile))) });
  }
  const own = mergeProfiles(runs, profiles);
  const layer = findLayer(scope);
  const asLayer = layer && (await readLayerContext(layer, reach));
  // A project that extends its own layer has many of the layer's faults too.
  const added = asLayer ? beyondUser(await check(asLayer), own).filter((each) => !isIgnored(each, context)) : [];
  const findings = added.length > 0 ? [...own, ...added].sort(inOrder) : own;
  return {
    findings: ci ? (await ofRepository(findings, context)).sort(byGravity) : findings,
    checked: whatWasChecked([...context.hooks, ...(asLayer?.hooks ?? [])]),
    scope,
    mainFile: findBaseline(scope) ?? layer?.file ?? mainFileOf(context),
  };
}

type Examiner = typeof examine;

/** Examines a project from its own folder, and words the commands so that they work from the user's working folder. */
const fromItsRoot: Examiner = async (scope, reach, disk) => {
  if (realPath(workingFolder()) === scope.root) return examine(scope, reach, disk);
  const diagnosis = await withEnvironment({ ...environment(), cwd: scope.root }, () => examine(scope, reach, disk));
  return { ...diagnosis, findings: withFixes(diagnosis.findings, (fix) => inFolder(fix, scope.root)) };
};

/** The user's findings, without the repairs that would follow a link out of one of the projects. */
async function examineUser(projects: readonly Scope[], reach: Reach, disk?: Disk): Promise<Diagnosis> {
  const diagnosis = await examine(userScope(), reach, disk);
  const findings = diagnosis.findings.map(({ repair, ...finding }) =>
    repair && !projects.some((project) => leadsOutOf(project, repair)) ? { ...finding, repair } : finding,
  );
  return { ...diagnosis, findings };
}

const forReport = (diagnosis: Diagnosis, from?: string): Diagnosis => ({
  ...diagnosis,
  findings: folded(diagnosis.findings.toSorted(byUrgency), from),
});

const forNamed = (diagnosis: Diagnosis) =>
  forReport(diagnosis, diagnosis.scope.kind === 'project' ? diagnosis.scope.root : undefined);

async function inOneView(scope: Scope, reach: Reach, look: Examiner): Promise<Diagnosis> {
  if (reach.ci) return withEnvironment(withoutUser(), () => look(scope, reach));
  if (scope.kind === 'user') return examine(scope, reach);
  const disk = new Disk();
  // The user's scope goes first, or it would report the project's files that the disk could not read.
  const user = await examineUser([scope], reach, disk);
  const own = await look(scope, reach, disk);
  return { ...own, findings: withUser(own.findings, user.findings).sort(inOrder) };
}

/**
 * Every finding for a scope, with or without a baseline. In a project, that includes all of the user's. Reads only, and
 * runs none of the project's code.
 */
export const diagnose = async (scope: Scope, reach: Reach = {}): Promise<Diagnosis> =>
  forReport(await inOneView(scope, reach, examine));

/** The findings about one hook of a scope's baseline, and about the other hooks that run its scripts. */
export async function diagnoseHook(scope: Scope, id: string): Promise<Finding[]> {
  const context = await readContext(scope);
  const scripts = declaredHooks(context).flatMap((hook) => (hook.id === id ? scriptsOf(hook) : []));
  const others = context.hooks.filter((hook) => scriptsOf(hook).some((path) => scripts.includes(path)));
  const ids = [id, ...others.map((hook) => hook.id)];
  return folded((await check(context)).filter(({ hook }) => hook && ids.includes(hook)));
}

/** For folders that the user has named. With several, the user's own findings come once, in a diagnosis of their own. */
export async function diagnoseFolders(scopes: readonly Scope[], reach: Reach): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  if (scopes.length === 1 || reach.ci) {
    for (const scope of scopes) diagnoses.push(await inOneView(scope, reach, fromItsRoot));
    return diagnoses.map(forNamed);
  }
  const projects = scopes.filter(({ kind }) => kind === 'project');
  const user = await examineUser(projects, reach);
  for (const scope of projects) {
    const own = await fromItsRoot(scope, reach);
    diagnoses.push({ ...own, findings: beyondUser(own.findings, user.findings) });
  }
  if (user.findings.length > 0 || projects.length < scopes.length) diagnoses.push(user);
  return diagnoses.map(forNamed);
}
