import type { Verdict } from '../model/verdict.js';
import type { Json } from '../support/json.js';
import { runGate } from './gate/run.js';
import { runInject } from './inject/run.js';
import { runNormalize } from './normalize/run.js';
import { runRecall } from './recall/run.js';
import type { BuiltinCall, BuiltinRun } from './types.js';
import { runWorkflow } from './workflow/run.js';
import { runWrapUp } from './wrap-up/run.js';

// The entry of a bundle of its own, which the dispatcher loads only for a chain that has a built-in.

const RUNS: Record<string, BuiltinRun> = {
  gate: runGate,
  workflow: runWorkflow,
  normalize: runNormalize,
  inject: runInject,
  recall: runRecall,
  'wrap-up': runWrapUp,
};

export async function runBuiltin(name: string, options: Json, call: BuiltinCall): Promise<Verdict> {
  const run = RUNS[name];
  if (!run) throw new Error(`this hookctl has no built-in "${name}". Run hookctl apply`);
  return run(options as never, call);
}
