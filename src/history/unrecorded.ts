import { HOOK_RECORDS } from '../clients/hook-records.js';
import { CLIENTS } from '../clients/index.js';
import { type FoundHook, isDispatched } from '../doctor/hooks.js';
import { groupBy } from '../support/json.js';
import { oneLine, someOf } from '../support/text.js';

/** Names the hooks whose runs are not all recorded, so that a missing record is not read as a missing run. */
export function notesOnUnrecorded(hooks: readonly FoundHook[]): string[] {
  const direct = hooks.filter((hook) => !isDispatched(hook));
  const notes = [...groupBy(direct, ({ client }) => client)].map(([client, own]) => {
    const names = someOf([...new Set(own.map(({ id }) => `"${oneLine(id)}"`))], 5);
    const lack = HOOK_RECORDS[client] ? 'does not record every run' : 'records no run';
    return `${CLIENTS[client].title} ${lack} of the hooks that it runs itself: ${names}.`;
  });
  return notes.length > 0 ? [...notes, 'To record each run of one, give it "record: true" in a baseline.'] : [];
}
