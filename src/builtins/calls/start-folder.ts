// After a line with a `cd`, a client may report the folder in which the line ended. Its paths are from where it began,
// so that is remembered until the result comes.

import { textField } from '../../model/verdict.js';
import { withSessionLock } from '../../store/lock.js';
import { isObject } from '../../support/json.js';
import { ownForm } from '../../support/path.js';
import { StateFile } from '../state.js';
import type { BuiltinCall } from '../types.js';

const KEPT = 50;
const MOVES = /\b(cd|pushd|popd|chdir|sl|(set|push|pop)-location)\b/i;

const startsFile = ({ sessionDir }: BuiltinCall) =>
  new StateFile<{ starts: { id: string; folder: string }[] }>(
    sessionDir,
    'start-folders',
    ({ starts }) => Array.isArray(starts) && starts.every((each) => isObject(each) && typeof each.folder === 'string'),
  );

function idOfMovingCall({ input }: BuiltinCall): string | undefined {
  const command = isObject(input.tool_input) ? textField(input.tool_input, 'command') : undefined;
  return MOVES.test(command ?? '') ? textField(input, 'tool_use_id') : undefined;
}

/** The folder in which a shell call begins. */
export function startFolder(call: BuiltinCall): string {
  const id = call.event === 'PreToolUse' ? undefined : idOfMovingCall(call);
  const known = id ? startsFile(call).readOr({ starts: [] }).starts : [];
  const reported = textField(call.input, 'tool_cwd') ?? textField(call.input, 'cwd') ?? call.project;
  return known.find((each) => each.id === id)?.folder ?? ownForm(reported);
}

/** For a built-in that lets a call pass and will look at its result. */
export async function rememberStart(call: BuiltinCall): Promise<void> {
  const id = idOfMovingCall(call);
  if (!id) return;
  await withSessionLock(call.sessionDir, () => {
    const file = startsFile(call);
    const others = file.readOr({ starts: [] }).starts.filter((each) => each.id !== id);
    file.write({ starts: [...others, { id, folder: startFolder(call) }].slice(-KEPT) });
  }).catch(() => {
    // A full disk must not deny every line with a `cd`. The built-in meets it again, and reports it, with the result.
  });
}
