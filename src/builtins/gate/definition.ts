import * as z from 'zod';
import { covers } from '../../model/matcher.js';
import { canonical, toList } from '../../support/json.js';
import { shortHash } from '../../support/paths.js';
import { compileField, compilePatterns, fieldNames, patterns, toolsOf } from '../calls/options.js';
import { FILE_TOOLS } from '../calls/types.js';
import { text } from '../option-types.js';
import type { BuiltinDefinition, Listener } from '../types.js';
import type { GateRules } from './state.js';

const options = z.strictObject({
  block: patterns.describe('The calls to block.'),
  until: patterns.optional().describe('A call that opens the gate by succeeding. Without it, the gate never opens.'),
  same: fieldNames.optional().describe("Fields of the blocked call's input that must equal what was verified."),
  resetBy: patterns.optional().describe('A call that closes the gate again.'),
  reason: text.optional().describe('Tells the model why, and what to do instead.'),
  ask: z.boolean().optional().describe('Ask the user instead of denying.'),
  warn: z.boolean().optional().describe('Let the call run, and give the model and the user the reason.'),
});

export const gate: BuiltinDefinition<z.infer<typeof options>, GateRules> = {
  options,
  compile(spec, { fail }) {
    if (spec.ask && spec.warn) fail(['warn'], 'a gate either asks or warns. Remove "ask" or "warn".');
    const needsUntil = (['same', 'resetBy'] as const).find((key) => spec[key] !== undefined);
    if (needsUntil && !spec.until) fail([needsUntil], `"${needsUntil}" has no meaning without "until". Add one.`);
    const block = compilePatterns(spec.block, ['block'], fail, { beforehand: true, restricts: true });
    const until = compilePatterns(spec.until, ['until'], fail);
    const resetBy = compilePatterns(spec.resetBy, ['resetBy'], fail, {
      changes: true,
      restricts: true,
      isCautious: true,
    });
    const same = toList(spec.same).map((name) => compileField(name, ['same'], fail));
    const edition = shortHash(canonical([until, same]));
    const { reason, ask, warn } = spec;
    const rules: GateRules = { block, until, resetBy, same, reason, ask, warn, edition };

    // A rule that is being tried out must stop nothing, also when it fails.
    const failClosed = warn ? undefined : true;
    // A gate that can be reset must see a prerequisite begin, to tell whether a reset overtook it.
    const before = resetBy.length > 0 ? [...block, ...until] : block;
    const listeners: Listener[] = [{ event: 'PreToolUse', match: toolsOf(before), failClosed, seesFinalInput: true }];
    if (until.length > 0) listeners.push({ event: 'PostToolUse', match: toolsOf([...until, ...resetBy]), failClosed });
    // A command that fails may have done half of its work. A file tool that fails has done none.
    const partial = resetBy.flatMap(({ tool, orShell }) => {
      if (orShell) return [{ tool: 'Bash' }];
      return covers(FILE_TOOLS, tool) ? [] : [{ tool }];
    });
    if (partial.length > 0) listeners.push({ event: 'PostToolUseFailure', match: toolsOf(partial), failClosed });
    return { options: rules, listeners };
  },
};
