import * as z from 'zod';
import { covers } from '../../model/matcher.js';
import { canonical, toList } from '../../support/json.js';
import { shortHash } from '../../support/paths.js';
import { compileField, compilePatterns, fieldNames, flawsIn, patterns, toolsOf } from '../calls/options.js';
import { FILE_TOOLS, SHELL_TOOLS } from '../calls/types.js';
import { text } from '../option-types.js';
import type { BuiltinDefinition, Listener } from '../types.js';
import type { GateRules } from './state.js';

const limitOptions = z.strictObject({
  max: z.number().min(0, 'It must be 0 or more.').describe("The most that a session's matching calls may add up to."),
  sum: text.optional().describe("The field of a call's input that is added up. Without it, calls are counted."),
  per: fieldNames.optional().describe('Fields of the input. Each value of them has a total of its own.'),
});

const options = z.strictObject({
  block: patterns.describe('The calls to block.'),
  until: patterns.optional().describe('A call that opens the gate by succeeding. Without it, the gate never opens.'),
  same: fieldNames.optional().describe("Fields of the blocked call's input that must equal what was verified."),
  resetBy: patterns.optional().describe('A call that closes the gate again.'),
  limit: limitOptions.optional().describe("Lets the calls pass until the session's total would be too high."),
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
      inAnyRepository: true,
    });
    const same = toList(spec.same).map((name) => compileField(name, ['same'], fail));
    const edition = shortHash(canonical([until, same]));
    const { reason, ask, warn } = spec;
    const limit = spec.limit && {
      max: spec.limit.max,
      sum: spec.limit.sum === undefined ? undefined : compileField(spec.limit.sum, ['limit', 'sum'], fail),
      per: toList(spec.limit.per).map((name) => compileField(name, ['limit', 'per'], fail)),
    };
    if (limit?.sum && block.some(({ tool, commands }) => commands && covers(SHELL_TOOLS, tool)))
      fail(['limit', 'sum'], 'a shell command has no field to add up. Remove "sum" to count the commands.');
    const flaws = flawsIn([...block, ...until, ...resetBy], until);
    const rules: GateRules = { block, until, resetBy, same, limit, reason, ask, warn, edition };

    // A rule that is being tried out must stop nothing, also when it fails.
    const failClosed = warn ? undefined : true;
    // A gate that can be reset must see a prerequisite begin, to tell whether a reset overtook it.
    const before = resetBy.length > 0 ? [...block, ...until] : block;
    const listeners: Listener[] = [
      {
        event: 'PreToolUse',
        match: toolsOf(before),
        failClosed,
        seesFinalInput: true,
        hearsDenial: limit && true,
        flaws,
      },
    ];
    // A handoff lists the guarded calls that were made. That alone is no reason to listen to every command or edit.
    const guarded = block.filter(({ tool, commands, paths }) => limit || (tool && !commands && !paths));
    if (until.length > 0 || limit)
      listeners.push({ event: 'PostToolUse', match: toolsOf([...until, ...resetBy, ...guarded]), failClosed });
    // A command that fails may have done half of its work. A file tool that fails has done none.
    const partial = resetBy.flatMap(({ tool, orShell }) => {
      const own = covers(FILE_TOOLS, tool) ? [] : [{ tool }];
      return orShell ? [...own, { tool: SHELL_TOOLS }] : own;
    });
    const failing = until.length > 0 || limit ? [...partial, ...guarded] : partial;
    if (failing.length > 0) listeners.push({ event: 'PostToolUseFailure', match: toolsOf(failing), failClosed });
    return { options: rules, listeners };
  },
};
