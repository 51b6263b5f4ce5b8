import { CLIENTS } from '../clients/index.js';
import { readLiveOnce } from '../formats/live-file.js';
import type { ClientId } from '../model/clients.js';
import { userScope } from '../store/scope.js';
import { isExpected } from '../support/errors.js';

/** Whether the user has approved the entry of this file that gives the `run` script these arguments. */
export function hasApprovedEntry(id: ClientId, file: string, args: string): boolean {
  const client = CLIENTS[id];
  const live = readLiveOnce(file, client.files(userScope()).hooks.format);
  const entries = live.state === 'sound' ? client.hookFile.read(live.value) : [];
  const entry = entries.find(({ handler }) => String(handler.command).includes(`hookctl/run" ${args}'`));
  try {
    return Boolean(entry && client.isApproved?.(file, entry));
  } catch (error) {
    // The file that holds the approvals cannot be read.
    if (isExpected(error)) return false;
    throw error;
  }
}
