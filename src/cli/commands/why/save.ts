import { findBaseline } from '../../../baseline/find.js';
import type { BlockedRun } from '../../../history/blocks.js';
import { isToolEvent } from '../../../model/events.js';
import { loadPlan } from '../../../plan/compile.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { displayPath } from '../../../support/paths.js';
import { newCaseFile, saveCase } from '../../../sync/adopt/save-case.js';
import { PLACEHOLDER, stepsFor } from '../../../testing/saved-case.js';
import { withStage } from '../../../testing/stage.js';
import { say } from '../../output.js';
import { exitOnSignals } from '../../signals.js';

/** Writes a block as a case of the scope that has its hook. Returns the file. */
export async function saveBlock(block: BlockedRun, name: string): Promise<string> {
  const { scope, run, call } = block;
  if (!call && isToolEvent(run.event))
    throw new UserError(
      `The newest block is by "${run.hook}", and the client's transcript does not have its call. Write the case by hand.`,
    );
  if (run.candidates)
    throw new UserError("The client's record does not say which hook made the newest block. Write the case by hand.");
  const path = newCaseFile(scope, name);
  const hooks = findBaseline(scope) ? loadPlan(scope) : { scope, chains: {}, plugins: [] };
  const { steps, holds } = await withStage(hooks, exitOnSignals(), (stage) => stepsFor(block, stage));
  (await saveCase(scope, path, name, steps)).forEach(say);
  say(
    `Saved the block by "${run.hook}" in ${displayPath(path)}. Run it with \`${commandFor(scope, 'test --cases')}\`.`,
  );
  say(
    'Read the file before you commit it, because it holds what the agent wrote and masking does not find every secret.',
  );
  if (JSON.stringify(steps).includes(PLACEHOLDER))
    say(
      `What looked like a secret is saved as ${PLACEHOLDER}. If the hook looks for secrets, put a made-up one there.`,
    );
  if (run.event === 'UserPromptSubmit') say('A blocked prompt is not on record. Add it as "payload: { prompt: ... }".');
  if (holds === false)
    say(
      `As it stands the case fails, since "${run.hook}" does not block it in a fresh session. Add the steps that led there.`,
    );
  return displayPath(path);
}
