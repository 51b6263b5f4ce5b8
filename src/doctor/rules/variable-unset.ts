import { DIAGNOSTICS } from '../../clients/index.js';
import type { Explanation } from '../../clients/types/diagnostics.js';
import type { EventName } from '../../model/events.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { type Code, READS_STDIN } from '../analysis/scripts/code.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { defineRule } from '../rule.js';

/** Undefined when the variable may be set, on this event or on another that the code serves. */
function whyUnset(name: string, { hook, all, events }: HookCode, { env }: DoctorContext): Explanation | undefined {
  const explain = (event: EventName) => DIAGNOSTICS[hook.client].unsetVariable?.(name, { ...hook, event });
  const isSetHere = name in env || all.some(({ trace }) => trace?.assigned.has(name));
  return isSetHere || !events.every(explain) ? undefined : explain(hook.event);
}

function isOptional(name: string, { variables, file, bare }: Code): boolean {
  if (variables.some((read) => read.name === name && read.hasFallback)) return true;
  // A script that also reads stdin and tests the variable takes it as an option.
  const isTested = file !== undefined && new RegExp(`-[nzv] "?\\$?\\{?${name}\\b`).test(bare);
  return isTested && (READS_STDIN.test(bare) || name.startsWith('CLAUDE_PLUGIN'));
}

const firstReads = ({ variables }: Code) =>
  variables.filter((read, index) => variables.findIndex(({ name }) => name === read.name) === index);

export const variableUnset = defineRule({
  id: 'variable-unset',
  description: 'A hook reads a variable that the client does not set',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) =>
      hookCode.own.flatMap((code) =>
        firstReads(code).flatMap(({ name, start }) => {
          const unset = whyUnset(name, hookCode, context);
          if (!unset || isOptional(name, code)) return [];
          return {
            severity: code.file ? 'warning' : 'error',
            message: `${nameOf(hookCode.hook, code)} reads $${name}, which ${unset.why}, so it gets an empty value.`,
            fix: unset.fix,
            ...placeIn(hookCode.hook, code, start),
          };
        }),
      ),
    ),
});
