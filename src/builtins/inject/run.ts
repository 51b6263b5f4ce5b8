import { readText } from '../../formats/read.js';
import { inPieces } from '../../model/context.js';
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
