// A hook that goes on in the background leaves its output in a queue, and a later call of the session delivers it.

import { rulesOf } from '../model/events.js';
import { present, textField, type Verdict } from '../model/verdict.js';
import { drainQueue } from '../store/message-queue.js';
import { isObject, tryParseJson } from '../support/json.js';
import { join } from '../support/path.js';
import type { HookCall } from './hook-call.js';

export const lateQueue = ({ sessionDir }: HookCall) => join(sessionDir, 'late');

/** Only context and messages can still take effect. */
export function takeLateReplies(call: HookCall): Verdict[] {
  const { context, loops } = rulesOf(call.event);
  if (!context || loops) return [];
  return drainQueue(lateQueue(call)).map((text) => {
    const reply = [text, ...text.split('\n')].map(tryParseJson).find(isObject) ?? {};
    const specific = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
    // The client gives both to the model.
    return { contexts: [textField(reply, 'systemMessage'), textField(specific, 'additionalContext')].flatMap(present) };
  });
}
