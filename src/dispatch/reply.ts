import { CONTEXT_SEPARATOR } from '../model/context.js';
import { rulesOf } from '../model/events.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { describeError } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { join } from '../support/path.js';
import { shortHash } from '../support/paths.js';
import type { HookCall } from './hook-call.js';

/** Keeps whole pieces of context while they fit, and moves the rest to a file that the model is told about. */
function fitContext(verdict: Verdict, { runtime, sessionDir, event, payload, isTest }: HookCall): Verdict {
  const pieces = verdict.contexts ?? [];
  if (!rulesOf(event).context || pieces.join(CONTEXT_SEPARATOR).length <= runtime.contextLimit) return verdict;
  // One hook's context is the client's to cut short, as it would without hookctl.
  if (pieces.length === 1 && runtime.speaksCanonical) return verdict;

  const file = join(
    (!isTest && runtime.readableFolder?.(payload)) || sessionDir,
    `context-${shortHash(pieces.join(CONTEXT_SEPARATOR))}.md`,
  );
  const pointer = `The hooks gave more context than fits here. Read the rest now, in ${file}`;
  const inline: string[] = [];
  const overflow: string[] = [];
  for (const piece of pieces) {
    const fits = [...inline, piece, pointer].join(CONTEXT_SEPARATOR).length <= runtime.contextLimit;
    (fits ? inline : overflow).push(piece);
  }
  try {
    writePrivate(file, `${overflow.join(CONTEXT_SEPARATOR)}\n`);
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
  return call.runtime.reply(call.event, fitContext(mergeVerdicts(verdicts), call), call.payload);
}
