// Turns this process into one request, and its answer into output. No other part of dispatch/ touches `process`.

import { JOURNAL_VARIABLE } from '../model/resident.js';
import { END_MARK, FAILED_MARK, MARKS_VARIABLE, START_MARK, UNABLE_MARK } from '../model/run-marks.js';
import { processEnvironment } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { dispatch } from './dispatch.js';
import { Journal } from './journal.js';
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

/** The descriptor is this process's alone, so no child may hear of it. */
function takeJournal(): Journal | undefined {
  const file = process.env[JOURNAL_VARIABLE];
  if (!file) return undefined;
  delete process.env[JOURNAL_VARIABLE];
  return Journal.read(Number(file));
}

export async function main(): Promise<void> {
  const argv = process.argv.slice(2);
  const [start, end] = process.env[MARKS_VARIABLE] ? [START_MARK, END_MARK] : ['', ''];
  await writeAll(1, start);
  const stdin = await readStdin();
  const journal = takeJournal();
  const crashed = new Promise<Answer>((resolve) => {
    process.on('uncaughtException', (error) => resolve({ failure: describeFailure(error) }));
  });
  const {
    stdout = '',
    stderr = '',
    code = 0,
    unable,
    failure,
  } = await Promise.race([dispatch({ ...processEnvironment(), argv, stdin, signal, journal }), crashed]);
  const cause = unable ?? failure;
  if (cause !== undefined) {
    if (start) await writeAll(1, (unable ? UNABLE_MARK : FAILED_MARK) + JSON.stringify(cause).slice(1, -1));
    else await writeAll(2, `${unable ?? `hookctl failed: ${failure}`}\n`);
    process.exit(1);
  }
  await writeAll(1, stdout);
  await writeAll(1, end);
  await writeAll(2, stderr);
  process.exit(code);
}
