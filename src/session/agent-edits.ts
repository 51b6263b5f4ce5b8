// What the model is told after it has edited the baseline, or a file that comes from it.

import { parseLive } from '../formats/live-file.js';
import type { Change } from '../model/change.js';
import type { Scope } from '../model/plan.js';
import { loadPlan, type Plan } from '../plan/compile.js';
import { commandFor } from '../store/scope.js';
import { describeFailure } from '../support/errors.js';
import { isSamePath } from '../support/files.js';
import { sameValue, valueAt } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import { printable } from '../support/text.js';
import { describeFile } from '../sync/apply/describe.js';
import { pendingChanges } from '../sync/apply/pending.js';
import type { Drift } from '../sync/compare/drift.js';
import { inspect } from '../sync/compare/inspect.js';
import { promoteLive } from '../sync/promote/command.js';

export interface AgentEdit {
  file: string;
  /** The file is one that the baseline is made from. */
  isSource: boolean;
  /** The file's text before the edit, if the client tells. */
  before?: string;
}

/** The changes that a start would undo, without those that were there before this edit. */
function undone(drift: Drift, { before }: AgentEdit): Change[] {
  const { desired, value } = drift;
  const earlier =
    'format' in desired && before ? parseLive(Buffer.from(before), desired.path, desired.format) : undefined;
  const isTouched = ({ target }: Change) => {
    if (earlier?.state !== 'sound' || !value) return true;
    const path = 'path' in target ? target.path : ['hooks'];
    return !sameValue(valueAt(earlier.value, path), valueAt(value, path));
  };
  return pendingChanges(drift, 'all').filter(
    (change) => (change.origin === 'live' || change.bothMoved) && isTouched(change),
  );
}

async function describeLiveEdit(plan: Plan, edit: AgentEdit): Promise<string[]> {
  const { scope, baseline } = plan;
  const drift = (await inspect(plan)).find(({ desired }) => isSamePath(desired.path, edit.file));
  const changes = drift ? undone(drift, edit) : [];
  if (!drift || changes.length === 0) return [];
  const { path } = drift.desired;
  const promote = promoteLive(plan, changes, path);
  return [
    `This edit will not last. The baseline sets ${describeFile(path, changes, scope.root)}, so hookctl resets that by the next session start.`,
    `Make the change in ${displayPath(baseline.file)} and run \`${commandFor(scope, 'apply')}\`${promote ? `, or keep the edit with \`${promote}\`` : ''}.`,
  ];
}

const describeSourceEdit = ({ scope }: Plan) => [
  `The baseline is valid, but this edit is not in force until \`${commandFor(scope, 'apply')}\` or the next session start.`,
  `Apply it, try a changed hook with \`${commandFor(scope, 'test ID --last')}\`, and run \`${commandFor(scope, 'doctor')}\`.`,
];

async function sentencesFor(scope: Scope, edit: AgentEdit): Promise<string[]> {
  try {
    const plan = loadPlan(scope);
    if (!edit.isSource) return await describeLiveEdit(plan, edit);
    // Any other source, such as an injected file, may be the agent's to maintain.
    return plan.baseline.layers.some(({ file }) => isSamePath(file, edit.file)) ? describeSourceEdit(plan) : [];
  } catch (error) {
    return edit.isSource ? [`The baseline does not load now, so fix it: ${describeFailure(error)}`] : [];
  }
}

/** Empty when the edit will last. */
export async function describeAgentEdit(scope: Scope, edit: AgentEdit): Promise<string[]> {
  const sentences = await sentencesFor(scope, edit);
  return sentences.length > 0 ? [printable(['hookctl:', ...sentences, 'See the hookctl skill.'].join(' '))] : [];
}
