// The compiled baseline, from which the dispatcher runs hooks without a baseline parser.

import { join } from 'node:path';
import type { BaselineVersion, Chains, Scope, Step } from '../model/plan.js';
import type { PluginRule } from '../model/plugins.js';
import type { Profile } from '../model/profile.js';
import type { Stamps } from '../support/files.js';
import type { Json } from '../support/json.js';
import { isObject, mapValues } from '../support/json.js';
import type { StoredPlugin, StoredProfile, StoredStep } from './formats.js';
import { RecordFile } from './record.js';

/** The baseline as it was last applied on this machine. */
export interface AppliedPlan {
  chains: Chains;
  version: BaselineVersion;
  /** The baseline's files, as they were when a dispatch last looked at them. */
  sources: Stamps;
  profiles: Profile[];
  plugins: PluginRule[];
  /** A launch from a subfolder runs the chains too. */
  subfolders: boolean;
}

interface StoredPlan {
  chains: Record<string, Record<string, StoredStep[]>>;
  /** The chains again, as text. A flipped bit leaves valid JSON, and would otherwise change a decision. */
  copy?: string;
  baselineVersion?: 1 | 2;
  sources?: Record<string, string>;
  profiles?: StoredProfile[];
  plugins?: StoredPlugin[];
  subfolders?: boolean;
}

const isChain = (steps: Json) => Array.isArray(steps) && steps.every((step) => isObject(step) && isObject(step.action));
const isChainMap = (events: Json) => isObject(events) && Object.values(events).every(isChain);

export const planFile = (scope: Scope) =>
  new RecordFile<StoredPlan>(join(scope.state, 'plan.json'), {
    version: 1,
    isSound: ({ chains, copy }) =>
      isObject(chains) && Object.values(chains).every(isChainMap) && (!copy || copy === JSON.stringify(chains)),
  });

function fromStored({ judge, native, ...step }: StoredStep): Step {
  return { ...step, seesFinalInput: judge, usesDialect: native };
}

function toStored({ seesFinalInput, usesDialect, ...step }: Step): StoredStep {
  return { ...step, judge: seesFinalInput, native: usesDialect };
}

/** The plan can be compiled again, so any unusable record is none. */
export function readPlan(scope: Scope): AppliedPlan | undefined {
  const stored = planFile(scope).peek();
  if (!stored) return undefined;
  const chains = mapValues(stored.chains, (events) => mapValues(events, (steps) => steps.map(fromStored)));
  return {
    chains,
    version: stored.baselineVersion ?? 1,
    sources: stored.sources ?? {},
    profiles: stored.profiles ?? [],
    plugins: stored.plugins ?? [],
    subfolders: stored.subfolders ?? false,
  };
}

export const readChains = (scope: Scope) => readPlan(scope)?.chains;

export function savePlan(scope: Scope, { chains, version, ...rest }: AppliedPlan): void {
  const stored = mapValues(chains, (events) => mapValues(events, (steps) => steps.map(toStored)));
  planFile(scope).write({ chains: stored, copy: JSON.stringify(stored), baselineVersion: version, ...rest });
}
