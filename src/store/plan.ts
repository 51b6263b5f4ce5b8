// The dispatcher's copy of the plan in applied.ts. It runs hooks from that, without the record or a baseline parser.

import type { Chains, Scope } from '../model/plan.js';
import type { PluginRule } from '../model/plugins.js';
import type { Profile } from '../model/profile.js';
import type { Stamps } from '../support/files.js';
import type { Json } from '../support/json.js';
import { isObject } from '../support/json.js';
import { join } from '../support/path.js';
import { PLAN_MIGRATIONS } from './migrations.js';
import { saveServedEntries } from './ready.js';
import { RecordFile } from './record.js';

/** The baseline as it was last applied on this machine. */
export interface AppliedPlan {
  chains: Chains;
  /** The baseline's files, as they were when a dispatch last looked at them. */
  sources: Stamps;
  profiles: Profile[];
  plugins: PluginRule[];
  /** A launch from a subfolder runs the chains too. */
  subfolders: boolean;
}

interface StoredPlan extends AppliedPlan {
  /** The chains again, as text. A flipped bit leaves valid JSON, and would otherwise change a decision. */
  copy: string;
}

const isChain = (steps: Json) => Array.isArray(steps) && steps.every((step) => isObject(step) && isObject(step.action));
const isChainMap = (events: Json) => isObject(events) && Object.values(events).every(isChain);
export const areChains = (chains: Json | undefined) => isObject(chains) && Object.values(chains).every(isChainMap);

export const planFile = (scope: Pick<Scope, 'state'>) =>
  new RecordFile<StoredPlan>(join(scope.state, 'plan.json'), {
    version: 2,
    migrations: PLAN_MIGRATIONS,
    isSound: ({ chains, copy }) => areChains(chains) && copy === JSON.stringify(chains),
  });

/** The copy can be made again, so an unusable one is none. */
export function readPlan(scope: Scope): AppliedPlan | undefined {
  const stored = planFile(scope).peek();
  if (!stored) return undefined;
  const { copy, ...plan } = stored;
  return plan;
}

export function cachePlan(scope: Scope, plan: AppliedPlan): void {
  planFile(scope).write({ ...plan, copy: JSON.stringify(plan.chains) });
  saveServedEntries(scope, plan.chains);
}
