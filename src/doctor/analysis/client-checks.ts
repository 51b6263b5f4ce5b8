// The findings that an adapter makes itself.

import { DIAGNOSTICS } from '../../clients/index.js';
import type { HookFinding, HookRuleId, SetupRuleId } from '../../clients/types/diagnostics.js';
import type { DoctorContext } from '../context.js';
import { about, type FoundHook, sourceFileOf } from '../hooks.js';
import type { RuleFinding } from '../rule.js';
import { clientSetups } from './client-setups.js';

export const setupFindings = (id: SetupRuleId, context: DoctorContext): RuleFinding[] =>
  clientSetups(context).flatMap(({ diagnostics, setup }) => diagnostics.setupChecks[id]?.(setup) ?? []);

export function aboutField(hook: FoundHook, { severity, key, problem, fix }: HookFinding): RuleFinding {
  return { severity, message: `${hook.name} ${problem}.`, fix, ...about(hook, key) };
}

export function hookFindings(id: HookRuleId, hook: FoundHook, { disk }: DoctorContext): RuleFinding[] {
  const finding = DIAGNOSTICS[hook.client].hookChecks?.[id]?.(hook, disk, sourceFileOf(hook)?.plugin?.root);
  return finding ? [aboutField(hook, finding)] : [];
}
