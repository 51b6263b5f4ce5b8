import { join } from 'node:path';
import { type Baseline, loadBaseline } from '../baseline/load.js';
import { CLIENTS, DEFAULT_CLIENT } from '../clients/index.js';
import type { ClientId } from '../model/clients.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { DesiredFile } from '../model/desired.js';
import type { Chains, Scope } from '../model/plan.js';
import type { AppliedPlan } from '../store/plan.js';
import { buildChains, type Gap, readConstraints } from './chains.js';
import { compileClear } from './clear.js';
import { clientFiles } from './client-files.js';
import { compileFiles, type TemplateDrafts } from './files.js';
import { compileHooks, type Hook } from './hooks.js';
import { runScript } from './run-script.js';
import { runScriptV1 } from './run-script-v1.js';

/** What a baseline asks for. Making one changes nothing on disk. */
export interface Plan {
  scope: Scope;
  baseline: Baseline;
  clients: ClientId[];
  hooks: Hook[];
  chains: Chains;
  /** In the order to write them: nothing is registered before what it calls exists. */
  files: DesiredFile[];
  /** The folders to empty at a fresh start-up, as the baseline writes them. */
  clear: string[];
  gaps: Gap[];
}

function clientsOf({ value }: Baseline): ClientId[] {
  const named = CLIENT_IDS.filter((id) => value.clients?.[id] !== undefined);
  return named.length > 0 ? named.filter((id) => value.clients?.[id] !== false) : [DEFAULT_CLIENT];
}

function runScriptOf({ scope, chains, baseline }: Plan): string {
  return baseline.version === 1 ? runScriptV1(scope, chains) : runScript(scope, chains);
}

function compile(baseline: Baseline, templates: TemplateDrafts = new Map()): Plan {
  const { scope } = baseline;
  const hooks = compileHooks(baseline);
  const constraints = readConstraints(hooks, baseline);
  const plan: Plan = {
    scope,
    baseline,
    clients: clientsOf(baseline),
    hooks,
    chains: {},
    files: [],
    clear: [],
    gaps: [],
  };
  for (const id of plan.clients) {
    const { chains, gaps } = buildChains(hooks, CLIENTS[id], constraints, baseline);
    plan.chains[id] = chains;
    plan.gaps.push(...gaps);
    plan.files.push(...clientFiles(CLIENTS[id], baseline.value.clients?.[id] || {}, chains, baseline));
  }
  plan.files.unshift({ kind: 'own', path: join(scope.folder, 'run'), text: runScriptOf(plan) });
  plan.files.push(...compileFiles(baseline, plan.files, templates));
  plan.clear = compileClear(plan);
  return plan;
}

/** Throws a UserError, with file and line, when the baseline is missing or broken. */
export function loadPlan(scope: Scope, draft?: { file: string; text: string }, templates?: TemplateDrafts): Plan {
  return compile(loadBaseline(scope, draft), templates);
}

/** What the dispatcher needs of a plan. */
export function toApplied({ chains, baseline }: Plan): AppliedPlan {
  return { chains, version: baseline.version, sources: baseline.stamps };
}
