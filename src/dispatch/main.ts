// Turns this process into one request, and its answer into output. No other part of dispatch/ touches `process`.

import { MARKS_VARIABLE, START_MARK } from '../model/run-marks.js';
import { processEnvironment } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { dispatch } from './dispatch.js';
import { type Answer, markedOutput } from './request.js';
import { readStdin, writeAll } from './stdio.js';

export { dispatch };

/** Signals are caught only once a hook needs ending. Until then one ends the process, even in the middle of a slow pattern. */
const signal = {
  aborted: false,
  addEventListener(_type: 'abort', listener: () => void) {
    for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
      process.on(name, () => {
        signal.aborted = true;
        listener();
      });
    }
  },
};

export async function main(): Promise<void> {
  const argv = process.argv.slice(2);
  const hasMarks = Boolean(process.env[MARKS_VARIABLE]);
  if (hasMarks) await writeAll(1, START_MARK);
  const stdin = await readStdin();
  const crashed = new Promise<Answer>((resolve) => {
    process.on('uncaughtException', (error) => resolve({ failure: describeFailure(error) }));
  });
  const answer = await Promise.race([dispatch({ ...processEnvironment(), argv, stdin, signal }), crashed]);
  const { stdout = '', stderr = '', code = 0, unable, failure } = answer;
  const cause = unable ?? (failure && `hookctl failed: ${failure}`);
  await writeAll(1, hasMarks ? markedOutput(answer) : stdout);
  await writeAll(2, cause && !hasMarks ? `${cause}\n` : stderr);
  process.exit(cause ? 1 : code);
}
