import { allSteps, type Chains, type Expectation, type Scope } from '../model/plan.js';
import { type PluginRule, pluginExpectations } from '../model/plugins.js';
import { appendRecords, type LateEvidenceRecord, type RowCountRecord } from '../store/ledger.js';
import { listSessions } from '../store/sessions.js';
import { addRecord, evidenceKey, readSummary, type Summary } from '../store/summary.js';
import { describeError, UserError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { expandPath } from '../support/paths.js';
import { PluginFile } from './plugin-files.js';
import { countRows, databaseFiles, type RowCount } from './sqlite.js';

type DatabaseExpectation = Extract<Expectation, { kind: 'sqlite' }>;
export type Count = RowCount | { problem: string };

/** The ledger's tallies, with every expected database counted just now. */
export interface Evidence {
  summary: Summary;
  /** By `evidenceKey`. */
  counts: Map<string, Count>;
  /** The counts that the ledger does not have yet. */
  newCounts: (RowCountRecord | LateEvidenceRecord)[];
  databases: string[];
  /** The plugins' files, with the snapshots that were just taken. */
  pluginFiles: PluginFile[];
}

/** The part of a plan that expects evidence. */
export interface Expecting {
  scope: Scope;
  chains: Chains;
  plugins: readonly PluginRule[];
}

/** File times come from a coarser clock than the ledger's. */
const CLOCK_SLACK_MS = 20;

/** One path, or one for each session on record. */
function pathsOf({ path }: DatabaseExpectation, scope: Scope): string[] {
  if (scope.kind === 'user' && path.includes('{project}'))
    throw new UserError("it differs from project to project, and the user's ledger does not tell them apart");
  const sessions = path.includes('{session}') ? listSessions(scope).map(({ id }) => id) : [''];
  return sessions.map((session) => expandPath(path, { base: scope.root, project: scope.root, session }));
}

async function countAll(paths: readonly string[], { table, column }: DatabaseExpectation): Promise<RowCount> {
  const counts = await Promise.all(paths.map((path) => countRows(path, table, column)));
  const sum = (part: 'filled' | 'total') => counts.reduce((total, each) => total + each[part], 0);
  return { filled: sum('filled'), total: sum('total'), lacks: counts.length === 1 ? counts[0]?.lacks : undefined };
}

/** A plugin's hook may have written after hookctl's last snapshot of its file. */
function checkPluginFiles({ scope, plugins }: Expecting, evidence: Evidence, rebase: boolean): void {
  for (const { hook, expectation } of pluginExpectations(plugins)) {
    if (expectation.kind !== 'file') continue;
    const { key, path } = expectation;
    const file = new PluginFile(scope, hook, expectation);
    const written = file.paths.filter((each) => file.look(each));
    const varies = path.includes('{session}') || (scope.kind === 'user' && path.includes('{project}'));
    // What is there before the first occurrence is no evidence.
    if (!varies) file.look(expandPath(path, { base: scope.root, project: scope.root, session: '' }));
    evidence.pluginFiles.push(file);
    if (rebase || written.length === 0 || !evidence.summary.evidence[evidenceKey(hook, key)]?.misses) continue;
    const record: LateEvidenceRecord = { kind: 'late', time: new Date().toISOString(), hook, key };
    addRecord(evidence.summary, record);
    evidence.newCounts.push(record);
  }
}

/** Writes nothing. With `rebase`, rows that have appeared since the last count are no hook's evidence. */
export async function gatherEvidence(plan: Expecting, { rebase = false } = {}): Promise<Evidence> {
  const { scope, chains, plugins } = plan;
  const { summary } = readSummary(scope);
  const evidence: Evidence = { summary, counts: new Map(), newCounts: [], databases: [], pluginFiles: [] };
  checkPluginFiles(plan, evidence, rebase);
  const expected = [
    ...allSteps(chains).flatMap(({ step }) => step.expect.map((expectation) => ({ hook: step.id, expectation }))),
    ...pluginExpectations(plugins),
  ];
  const counted = new Map<string, RowCount>();
  for (const { hook, expectation } of expected) {
    const { key } = expectation;
    if (expectation.kind !== 'sqlite' || evidence.counts.has(evidenceKey(hook, key))) continue;
    try {
      const paths = pathsOf(expectation, scope);
      const files = paths.flatMap(databaseFiles);
      evidence.databases.push(...files);
      const count = counted.get(key) ?? (await countAll(paths, expectation));
      counted.set(key, count);
      evidence.counts.set(evidenceKey(hook, key), count);

      const { probe: lastCount, runs = 0, firstRun = 0 } = evidence.summary.evidence[evidenceKey(hook, key)] ?? {};
      if (lastCount?.count === count.filled && lastCount.runs === runs) continue;
      const isOlderThanRuns =
        !lastCount && files.every((file) => (statOf(file)?.mtimeMs ?? 0) < firstRun - CLOCK_SLACK_MS);
      const record: RowCountRecord = { kind: 'probe', time: new Date().toISOString(), hook, key, count: count.filled };
      if (rebase || isOlderThanRuns) record.rebase = true;
      addRecord(evidence.summary, record);
      evidence.newCounts.push(record);
    } catch (error) {
      evidence.counts.set(evidenceKey(hook, key), { problem: describeError(error).replace(/\.$/, '') });
    }
  }
  return evidence;
}

/** Counts the expected databases and records the counts, against which later growth is measured. */
export async function recordCounts(plan: Expecting, options?: { rebase: boolean }): Promise<Evidence> {
  const evidence = await gatherEvidence(plan, options);
  if (evidence.newCounts.length > 0) appendRecords(plan.scope, evidence.newCounts);
  for (const file of evidence.pluginFiles) file.save();
  return evidence;
}
