import { CLIENT_IDS } from '../model/plan.js';
import { scopeOfFolder } from '../store/scope.js';
import { describeError } from '../support/errors.js';
import { type Answer, dispatchCleanup, dispatchEvent, dispatchStandalone } from './dispatch.js';
import { readOccasion } from './occasion.js';
import { readStdin, writeAll } from './stdio.js';

// Committed `run` scripts call: dispatch.cjs FOLDER CLIENT EVENT [--anchor | --hook ID]. That must keep working.

async function answer([folder, name, event, flag, ...ids]: string[]): Promise<Answer> {
  const client = CLIENT_IDS.find((id) => id === name);
  if (!folder || !client || !event) {
    return { stderr: `hookctl: usage: run ${CLIENT_IDS.join('|')} EVENT, with the payload on stdin.\n`, code: 1 };
  }
  const occasion = readOccasion(scopeOfFolder(folder), client, event, readStdin());
  if (flag === '--hook') return dispatchStandalone(occasion, event, ids[0] ?? '');
  if (flag === '--cleanup') return dispatchCleanup(occasion, ids);
  return dispatchEvent(occasion, event, flag === '--anchor' ? 'anchor' : 'entry');
}

void answer(process.argv.slice(2))
  .catch((error): Answer => ({ stderr: `hookctl: ${describeError(error)}\n`, code: 1 }))
  .then(({ stdout = '', stderr = '', code = 0 }) => {
    writeAll(1, stdout);
    writeAll(2, stderr);
    process.exit(code);
  });
