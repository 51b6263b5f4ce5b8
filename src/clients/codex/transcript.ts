import { sleep } from '../../support/deadline.js';
import { readTail } from '../../support/files.js';
import { tryParseJson, valueAt } from '../../support/json.js';

const TAIL_BYTES = [64 * 1024, 4 * 1024 * 1024];
const ATTEMPTS = 15;
const PAUSE_MS = 20;

function findExitCode(tail: string, callId: string): number | undefined {
  for (const line of tail
    .split('\n')
    .filter((candidate) => candidate.includes(callId))
    .reverse()) {
    const item = (key: string) => valueAt(tryParseJson(line), ['payload', 'item', key]);
    const code = item('id') === callId ? item('exit_code') : undefined;
    if (typeof code === 'number') return code;
  }
  return undefined;
}

/**
 * A shell call's exit code. Codex leaves it out of the hook's payload, but writes it to the transcript
 * at about the same moment. Undefined when it cannot be found there, as under `--ephemeral`.
 */
export async function exitCodeOf(
  transcript: string | undefined,
  callId: string | undefined,
): Promise<number | undefined> {
  if (!transcript || !callId) return undefined;
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const code = findExitCode(readTail(transcript, TAIL_BYTES[Math.min(attempt, 1)] ?? 0), callId);
      if (code !== undefined) return code;
      await sleep(PAUSE_MS);
    }
  } catch {
    // An unreadable transcript leaves the outcome unknown.
  }
  return undefined;
}
