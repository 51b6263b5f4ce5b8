import * as z from 'zod';
import { toMilliseconds } from '../../support/duration.js';
import { toList } from '../../support/json.js';
import { compilePatterns, flawsIn, patterns, toolsOf } from '../calls/options.js';
import { SHELL_TOOLS } from '../calls/types.js';
import { DEFAULT_MAX_BLOCKS, duration, filePath, maxBlocks, oneOrMany, text } from '../option-types.js';
import type { BuiltinDefinition, Listener } from '../types.js';
import type { WrapUpRules } from './traces.js';

const options = z.strictObject({
  traces: oneOrMany(filePath).describe(
    'Files that must be fresh before the turn may end. They are deleted when it does.',
  ),
  fresh: duration.optional().describe('How old a trace may be. Default 900s.'),
  maxBlocks,
  when: patterns.optional().describe('Calls that count as work. Only a turn in which one succeeded needs its traces.'),
  reason: text.optional().describe('Tells the model how to wrap up.'),
});

export const wrapUp: BuiltinDefinition<z.infer<typeof options>, WrapUpRules> = {
  options,
  compile({ traces, fresh = 900, maxBlocks = DEFAULT_MAX_BLOCKS, reason, when: work }, { fail }) {
    const when = work && compilePatterns(work, ['when'], fail, { changes: true, restricts: true, isCautious: true });
    const rules: WrapUpRules = { traces: toList(traces), freshMs: toMilliseconds(fresh), maxBlocks, reason, when };
    if (rules.traces.length === 0) fail(['traces'], '"traces" is empty. Name at least one file.');
    const odd = rules.traces.find((path) => /\*|\/$|\{(?!session\}|project\})/.test(path));
    if (odd)
      fail(['traces'], `the trace "${odd}" must name one file. It may hold ~, {project} and {session}, but no glob.`);
    const watching: Listener[] = when ? [{ event: 'PostToolUse', match: toolsOf(when), flaws: flawsIn(when, []) }] : [];
    if (when?.some(({ commands, orShell }) => commands || orShell))
      watching.push({ event: 'PostToolUseFailure', match: SHELL_TOOLS });
    return { options: rules, listeners: [...watching, { event: 'Stop', cleanup: true }] };
  },
};
