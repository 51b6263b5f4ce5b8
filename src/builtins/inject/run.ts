import { readText } from '../../formats/read.js';
import { pieceSize } from '../../model/plan.js';
import { pass } from '../../model/verdict.js';
import { describeError, UserError } from '../../support/errors.js';
import { displayPath, expandPath, shortHash } from '../../support/paths.js';
import { StateFile } from '../state.js';
import type { BuiltinCall, BuiltinRun } from '../types.js';

export type InjectRules = { file?: string; text?: string; base: string; isOptional: boolean };

function textOf({ file, text, base, isOptional }: InjectRules, call: BuiltinCall): string {
  if (file === undefined) return text ?? '';
  const path = expandPath(file, { ...call, base });
  const found = readText(path);
  if (found === undefined && !isOptional) throw new UserError(`${displayPath(path)} does not exist`);
  if (!found?.trim())
    call.note(`nothing to inject: ${displayPath(path)} is ${found === undefined ? 'missing' : 'empty'}`);
  return found ?? '';
}

/** A client cuts a longer context short, so each piece goes in a reply of its own. They end at a line's end if they can. */
function inPieces(text: string, size: number): string[] {
  if (text.length <= size) return [text];
  const end = ['\n', ' '].map((mark) => text.lastIndexOf(mark, size)).find((at) => at > size / 2) ?? size;
  return [text.slice(0, end), ...inPieces(text.slice(end).replace(/^[\n ]/, ''), size)];
}

export const runInject: BuiltinRun<InjectRules> = (rules, call) => {
  const text = textOf(rules, call).trim();
  if (!text) return {};
  const record = new StateFile<{ given: string }>(
    call.sessionDir,
    `inject-${call.id}`,
    ({ given }) => typeof given === 'string',
  );
  const [given, earlier] = [shortHash(text), record.readOr({ given: '' }).given];
  // A resumed conversation still holds what it was given, and not every client drops a repeat.
  const isResumed = call.event === 'SessionStart' && call.input.source === 'resume';
  if (isResumed && given === earlier) return pass('The resumed session already has this text, so it is not repeated.');
  const whole =
    isResumed && earlier ? `These instructions have changed, and replace their earlier version:\n\n${text}` : text;
  const contexts = inPieces(whole, pieceSize(call.runtime));
  try {
    if (given !== earlier) record.write({ given });
    return { contexts };
  } catch (error) {
    return { contexts, messages: [`hookctl: "${call.id}" may repeat its text on resume: ${describeError(error)}`] };
  }
};
