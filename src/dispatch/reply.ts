import { join } from 'node:path';
import { rulesOf } from '../model/events.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { describeError } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import type { HookCall } from './hook-call.js';

const SEPARATOR = '\n\n';

/** Keeps whole pieces of context while they fit, and moves the rest to a file that the model is told about. */
function fitContext(verdict: Verdict, { runtime, sessionDir, event }: HookCall): Verdict {
  const pieces = verdict.contexts ?? [];
  if (!rulesOf(event).context || pieces.join(SEPARATOR).length <= runtime.contextLimit) return verdict;
  const file = join(sessionDir, `context-${shortHash(pieces.join(SEPARATOR))}.md`);
  const pointer = `The hooks gave more context than fits here. Read the rest now, in ${file}`;
  const inline: string[] = [];
  const overflow: string[] = [];
  for (const piece of pieces) {
    const fits = [...inline, piece, pointer].join(SEPARATOR).length <= runtime.contextLimit;
    (fits ? inline : overflow).push(piece);
  }
  try {
    writePrivate(file, `${overflow.join(SEPARATOR)}\n`);
    return { ...verdict, contexts: [...inline, pointer] };
  } catch (error) {
    return mergeVerdicts([
      verdict,
      { messages: [`hookctl: the client may cut the hooks' context short: ${describeError(error)}`] },
    ]);
  }
}

/** The one reply that the client gets for a chain's verdicts, or ''. */
export function composeReply(call: HookCall, verdicts: readonly Verdict[]): string {
  const { event, runtime, payload, sender } = call;
  const verdict = mergeVerdicts(verdicts);
  // Another program may lack stop_hook_active and a cap on blocks, and would then loop for ever.
  const mayLoop = sender === 'foreign' && rulesOf(event).loops;
  return runtime.reply(event, mayLoop ? { messages: verdict.messages } : fitContext(verdict, call), payload);
}
