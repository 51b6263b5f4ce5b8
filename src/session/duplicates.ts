import { canonicalEvents } from '../clients/canonical/events.js';
import { hasOtherName } from '../clients/common/same-entry.js';
import { CLIENTS } from '../clients/index.js';
import { readLiveOnce } from '../formats/live-file.js';
import type { ClientId } from '../model/clients.js';
import type { Step } from '../model/plan.js';
import { userScope } from '../store/scope.js';
import { toMilliseconds } from '../support/duration.js';
import { startsWithPath } from '../support/json.js';

/** Whether a plain entry of this file makes the client run a step's command itself, without weakening the guard. */
export function isRunByClient(
  id: ClientId,
  file: string,
  step: Step,
  takes: (matcher?: string) => boolean,
  entryEvent: string,
): boolean {
  const client = CLIENTS[id];
  const live = readLiveOnce(file, client.files(userScope()).hooks.format);
  if (live.state !== 'sound' || step.action.kind !== 'shell') return false;
  const { command } = step.action;
  const [event] = canonicalEvents(client.events, entryEvent);
  const faults = client.faults(live.value, file);
  if (faults.some(({ loses }) => loses === 'file')) return false;
  return client.hookFile.read(live.value).some((entry) => {
    if (entry.event !== entryEvent || entry.handler.command !== command || !takes(entry.matcher)) return false;
    if (faults.some(({ remove }) => startsWithPath(entry.path, remove)) || hasOtherName(entry, step.id)) return false;
    const imported = client.importEntry(entry, { file, value: live.value, entry });
    if (!('spec' in imported)) return false;
    const { run, standalone, onFailure, timeout } = imported.spec;
    const timeoutMs = timeout === undefined ? client.defaultTimeoutMs(event) : toMilliseconds(timeout);
    return run === command && !standalone && timeoutMs >= step.timeoutMs && (onFailure === 'block' || !step.failClosed);
  });
}
