import type { Verdict } from '../model/verdict.js';
import { UserError } from '../support/errors.js';
import type { Json } from '../support/json.js';
import { runGate } from './gate/run.js';
import { runInject } from './inject/run.js';
import type { BuiltinName } from './names.js';
import { isBuiltinName } from './names.js';
import { runNormalize } from './normalize/run.js';
import { runRecall } from './recall/run.js';
import type { BuiltinCall, BuiltinRun } from './types.js';
import { runWorkflow } from './workflow/run.js';
import { runWrapUp } from './wrap-up/run.js';

// The entry of a bundle of its own, which the dispatcher loads only for a chain that has a built-in.

const RUNS = {
  gate: runGate,
  workflow: runWorkflow,
  normalize: runNormalize,
  inject: runInject,
  recall: runRecall,
  'wrap-up': runWrapUp,
} satisfies Record<BuiltinName, BuiltinRun>;

/** What a built-in's definition compiles its options to, and its run gets. */
export type RulesOf<Name extends BuiltinName> = Parameters<(typeof RUNS)[Name]>[0];

export async function runBuiltin(name: string, options: Json, call: BuiltinCall): Promise<Verdict> {
  if (!isBuiltinName(name)) throw new UserError(`this hookctl has no built-in "${name}". Run hookctl apply`);
  // The options come from the stored plan, which the definition of the same name compiled.
  const run = RUNS[name] as BuiltinRun<Json>;
  return run(options, call);
}
