// The hooks that fire beside the baselines' on an event. Only the client runs them, so `test --all` names them.

import { RUNTIMES } from '../../../clients/runtimes.js';
import type { HookStatus } from '../../../evidence/hook-status.js';
import type { ClientId } from '../../../model/clients.js';
import { type EventName, rulesOf } from '../../../model/events.js';
import { matches } from '../../../model/matcher.js';
import type { Scope } from '../../../model/plan.js';
import type { JsonObject } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { oneLine, printable } from '../../../support/text.js';
import { paint, say } from '../../output.js';

interface TestedEvent {
  client: ClientId;
  event: EventName;
  /** The value that matchers are tried on. If undefined, every matcher counts as matching. */
  subject: string | undefined;
  payload?: JsonObject;
}

function fires({ match }: HookStatus, { client, event, subject, payload }: TestedEvent): boolean {
  if (subject === undefined || !rulesOf(event).matchField) return true;
  const { dialect } = RUNTIMES[client];
  return dialect && payload
    ? dialect.matches(match ?? undefined, event, payload) !== false
    : matches(match ?? '', subject);
}

/** The other hooks of an event. Also reports which may be missing, and which hooks do not fire from the working folder. */
export async function otherHooks(scope: Scope, occurrence: TestedEvent) {
  const { allHooks } = await import('../../../doctor/all-hooks.js');
  const { foreign, problems, notes } = await allHooks(scope);
  notes.forEach(say);
  for (const problem of problems) say(`These hooks are not listed: ${problem}`);
  const others = foreign.filter(
    (hook) => hook.client === occurrence.client && hook.event === occurrence.event && fires(hook, occurrence),
  );
  return { others, isPartial: problems.length > 0 };
}

export function describeOthers(hooks: readonly HookStatus[], event: EventName): string {
  return [
    `${paint('bold', `Other hooks on ${event}`)}${paint('dim', '  Only the client runs these.')}`,
    ...hooks.map(({ id, source, layer, match, run }) => {
      const what = [match && `on ${oneLine(match, 30)}`, run && oneLine(run, 60)].filter(Boolean).join(': ');
      const origin = `(${oneLine(source)}, ${printable(displayPath(layer))})`;
      return `  ${paint('bold', oneLine(id))}  ${what}  ${paint('dim', origin)}`;
    }),
  ].join('\n');
}

/** The shape of `others` in `test --json`. */
export const otherData = ({ id, source, layer, line, type, run, match }: HookStatus) => ({
  id,
  source,
  layer: displayPath(layer),
  line,
  type,
  run,
  match,
});
