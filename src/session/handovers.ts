import { canonicalEvents } from '../clients/canonical/events.js';
import { CLIENTS } from '../clients/index.js';
import { isCurrentFile } from '../clients/profiles.js';
import { readLiveOnce } from '../formats/live-file.js';
import type { ClientId } from '../model/clients.js';
import { callsHookctl } from '../model/registration.js';
import type { Plan } from '../plan/compile.js';
import { readFileStates } from '../store/applied.js';
import { matchEntries } from '../sync/compare/match-entries.js';

/**
 * Compares the entries that a client has just read with the plan. Call this before the repair. See store/handovers.ts.
 */
export function findHandovers({ scope, files }: Plan, id: ClientId): string[] {
  const client = CLIENTS[id];
  const states = readFileStates(scope).files;
  return files.flatMap((file) => {
    if (file.kind !== 'data' || file.client !== id || !file.entries?.length || !isCurrentFile(file)) return [];
    const live = readLiveOnce(file.path, file.format);
    const isRead =
      live.state === 'sound' && !client.faults(live.value, file.path).some(({ loses }) => loses === 'file');
    const last = states[file.path]?.applied;
    const { matches } = matchEntries(file, isRead ? live.value : {}, {
      last: last?.kind === 'data' ? last : undefined,
    });
    return matches.flatMap(({ wanted, found, event }) => {
      if (!wanted?.id) return [];
      // At a session start a fallback entry always defers to the dispatcher. Later, it runs a hook that has become
      // direct.
      const isStart = event === 'SessionStart';
      const isRunByClient = found.some((entry) => !isStart || !callsHookctl(entry));
      const isHandedOver = callsHookctl(wanted) ? isStart && isRunByClient : !isRunByClient;
      const names = isHandedOver ? canonicalEvents(client.events, event) : [];
      return names.map((name) => `${name}/${wanted.id}`);
    });
  });
}
