// Tells the model when it has edited the baseline, or a value that the baseline would reset.

import { mergeVerdicts, textField, type Verdict } from '../../model/verdict.js';
import { readSyncMark } from '../../store/applied.js';
import { isSamePath, type Stamps } from '../../support/files.js';
import { valueAt } from '../../support/json.js';
import { ownForm, resolve } from '../../support/path.js';
import type { HookCall } from '../hook-call.js';
import { readOwnPlan } from '../own-plan.js';
import { composeReply } from '../reply.js';
import type { Answer } from '../request.js';
import type { ChainWrapper, Entry } from '../work.js';

async function editNotices({ scope, inputs, project }: HookCall): Promise<Verdict> {
  const contexts: string[] = [];
  for (const input of inputs) {
    const given = valueAt(input, ['tool_input', 'file_path']);
    if (typeof given !== 'string' || !/^(Edit|Write)$/.test(textField(input, 'tool_name') ?? '')) continue;
    const file = resolve(ownForm(textField(input, 'cwd') ?? project), ownForm(given));
    const isAmong = (stamps: Stamps = {}) => Object.keys(stamps).some((path) => isSamePath(path, file));
    const isSource = isAmong((await readOwnPlan(scope))?.sources);
    if (!isSource && !isAmong(readSyncMark(scope)?.stamps)) continue;
    const original = valueAt(input, ['tool_response', 'originalFile']);
    const { describeAgentEdit } = await import('../../session/index.js');
    const before = typeof original === 'string' ? original : undefined;
    contexts.push(...(await describeAgentEdit(scope, { file, isSource, before })));
  }
  return { contexts };
}

/** Answers the repair plugin's entries, which the client starts only for such files. */
export const answerEdit = async ({ call }: Entry): Promise<Answer> => ({
  stdout: composeReply(call, [await editNotices(call)]),
});

/** A client without those entries gets the notice when a chain runs after the edit anyway. */
export const addEditNotices: ChainWrapper = async (work, next) => {
  const verdict = await next(work);
  return work.call.event === 'PostToolUse' ? mergeVerdicts([verdict, await editNotices(work.call)]) : verdict;
};
