// The compiled baseline, from which the dispatcher runs hooks without a baseline parser.

import { join } from 'node:path';
import type { Chains, Scope, Step } from '../model/plan.js';
import type { Json } from '../support/json.js';
import { isObject, mapValues } from '../support/json.js';
import type { StoredStep } from './formats.js';
import { RecordFile } from './record.js';

interface StoredPlan {
  chains: Record<string, Record<string, StoredStep[]>>;
}

const isChainMap = (events: Json) => isObject(events) && Object.values(events).every(Array.isArray);

export const planFile = (scope: Scope) =>
  new RecordFile<StoredPlan>(join(scope.state, 'plan.json'), {
    version: 1,
    isSound: ({ chains }) => isObject(chains) && Object.values(chains).every(isChainMap),
  });

function fromStored({ judge, native, ...step }: StoredStep): Step {
  return { ...step, seesFinalInput: judge, usesDialect: native };
}

function toStored({ seesFinalInput, usesDialect, ...step }: Step): StoredStep {
  return { ...step, judge: seesFinalInput, native: usesDialect };
}

/** The chains that were last applied on this machine. They can be compiled again, so any unusable record is none. */
export function readChains(scope: Scope): Chains | undefined {
  const stored = planFile(scope).peek();
  return stored && mapValues(stored.chains, (events) => mapValues(events, (steps) => steps.map(fromStored)));
}

export function saveChains(scope: Scope, chains: Chains): void {
  planFile(scope).write({
    chains: mapValues(chains, (events) => mapValues(events, (steps) => steps.map(toStored))),
  });
}
