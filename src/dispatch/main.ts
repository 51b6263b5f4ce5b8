// Turns this process into one request, and its answer into output. No other part of dispatch/ touches `process`.

import { processEnvironment } from '../support/environment.js';
import { dispatch } from './dispatch.js';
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

async function main(): Promise<void> {
  const answer = await dispatch({
    ...processEnvironment(),
    argv: process.argv.slice(2),
    stdin: await readStdin(),
    signal,
  });
  await writeAll(1, answer.stdout ?? '');
  await writeAll(2, answer.stderr ?? '');
  process.exit(answer.code ?? 0);
}

void main();
