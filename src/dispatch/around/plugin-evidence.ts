import { PluginFile } from '../../evidence/plugin-files.js';
import { matches } from '../../model/matcher.js';
import { type PluginExpectation, type PluginRule, pluginSource } from '../../model/plugins.js';
import { expandPath } from '../../support/paths.js';
import { type HookCall, subjectOf } from '../hook-call.js';
import type { Recorder } from '../recorder.js';
import type { ChainWrapper } from '../work.js';

function look({ scope, project, session }: HookCall, hook: string, expectation: PluginExpectation): boolean {
  // A database is counted at the next session start.
  if (expectation.kind !== 'file') return false;
  const file = new PluginFile(scope, hook, expectation);
  const isWritten = file.look(expandPath(expectation.path, { base: scope.root, project, session }));
  file.save();
  return isWritten;
}

function record(call: HookCall, rules: readonly PluginRule[], recorder: Recorder): void {
  const subject = subjectOf(call.event, call.common) ?? '';
  for (const { name, expect } of rules) {
    const hook = pluginSource(name);
    const due = expect.filter(({ on, match }) => on === call.event && matches(match, subject));
    if (due.length > 0)
      recorder.pluginRun(hook, Object.fromEntries(due.map((each) => [each.key, look(call, hook, each)])));
  }
}

/** Records this occurrence of the event as a run of each plugin from which the baseline expects evidence on it. */
export const recordPluginEvidence: ChainWrapper = (work, next) => {
  const { call, plan, recorder } = work;
  if (plan && call.sender === 'client') recorder.attempt(() => record(call, plan.plugins, recorder));
  return next(work);
};
