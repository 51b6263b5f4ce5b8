import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { processesOf } from '../support/processes.js';
import { bash, finished, recording } from '../support/sandbox.js';

export const GATE = `gate: { use: gate, with: { block: { command: '^git push' }, until: { command: '^npm test' }, reason: Test first. } }`;
export const PUSH = bash('git push');

/** A project with a resident, and these lines under `hooks`. */
export const residentWith = (hooks, files) =>
  recording(files, { resident: true }).apply(`hooks:\n${hooks.map((line) => `  ${line}\n`).join('')}`);

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

export const reasonOf = ({ stdout }) => JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecisionReason;

/** Makes a call without blocking the test, and resolves when it has ended. */
export const ask = (box, event, fields) => finished(box.launch(event, fields));

/** For each call that was meant for the resident: `resident`, or why it went cold. */
export function answerers(box) {
  const ledger = join(box.state, 'ledger');
  const records = readdirSync(ledger).flatMap((name) => box.lines(join(ledger, name)).map((line) => JSON.parse(line)));
  return records.filter(({ kind }) => kind === 'resident').map(({ cold = 'resident' }) => cold);
}

/** Ends the stand-in client, and waits until nothing of the session is left. */
export async function endSession(box) {
  box.client.end();
  await until(() => processesOf(box).length === 0);
}
