// Turns this process into one request, and its answer into output. No other part of dispatch/ touches `process`.

import { END_MARK, MARKS_VARIABLE, START_MARK } from '../model/run-marks.js';
import { processEnvironment } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { dispatch } from './dispatch.js';
import { answerAfterFailure } from './fallback.js';
import type { Answer } from './request.js';
import { readStdin, writeAll } from './stdio.js';

/** Loading AbortController would add over 1 ms to a dispatch. Until somebody listens, a signal ends the process. */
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
  const [start, end] = process.env[MARKS_VARIABLE] ? [START_MARK, END_MARK] : ['', ''];
  await writeAll(1, start);
  const stdin = await readStdin();
  const crashed = new Promise<Answer>((resolve) => {
    process.on('uncaughtException', (error) =>
      resolve(answerAfterFailure(argv, process.env, describeFailure(error), stdin)),
    );
  });
  const {
    stdout = '',
    stderr = '',
    code = 0,
  } = await Promise.race([dispatch({ ...processEnvironment(), argv, stdin, signal }), crashed]);
  await writeAll(1, stdout);
  await writeAll(1, end);
  await writeAll(2, stderr);
  process.exit(code);
}
