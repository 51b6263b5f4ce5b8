import { CLIENTS } from '../../../clients/index.js';
import { withGuests } from '../../../clients/runtimes.js';
import { emptyTally, type PastSession } from '../../../history/past-sessions.js';
import type { ClientId } from '../../../model/clients.js';
import { type EventName, isToolEvent } from '../../../model/events.js';
import type { PlacedStep, Scope } from '../../../model/plan.js';
import { UserError } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { oneLine } from '../../../support/text.js';
import { type LastCall, lastCall } from '../../../testing/last-call.js';
import { say } from '../../output.js';
import type { TestOptions } from './command.js';
import { sayUnread, sessionsNamed } from './sessions.js';

/** The latest call of each event that has one, on the client that made the latest of all. */
export interface LastCalls {
  client: ClientId;
  calls: Map<EventName, LastCall>;
}

const WANTED: Partial<Record<EventName, string>> = {
  UserPromptSubmit: 'prompt',
  PostToolUse: 'successful call',
  PostToolUseFailure: 'failed call',
  SubagentStart: 'subagent',
  SubagentStop: 'subagent',
};

function describeWanted(event: EventName, placed: readonly PlacedStep[], tool: string | undefined): string {
  if (!isToolEvent(event)) return WANTED[event] ?? 'turn';
  const matchers = new Set(placed.filter((each) => each.event === event).map(({ step }) => step.match));
  const which = matchers.has(undefined) ? '' : ` that matches ${oneLine([...matchers].join(' or '))}`;
  return `${WANTED[event] ?? 'call'}${tool ? ` of ${oneLine(tool)}` : ''}${which}`;
}

function search(sessions: readonly PastSession[], placed: readonly PlacedStep[], scope: Scope, tool?: string) {
  const tally = emptyTally();
  const byClient = groupBy(placed, ({ client }) => client);
  const found = [...byClient].flatMap(([client, own]) => {
    // A guest with no hooks of its own here runs its host's.
    const callers = withGuests([client], scope).filter((id) => id === client || !byClient.has(id));
    const theirs = sessions.filter((session) => callers.includes(session.client));
    return [...groupBy(own, ({ event }) => event)].flatMap(([event, onEvent]) => {
      const call = lastCall(theirs, { client, event, steps: onEvent.map(({ step }) => step), tool }, tally);
      return call ? { client, event, call } : [];
    });
  });
  // One line may have been read for several events, so only the files are named.
  sayUnread({ ...tally, damaged: 0 });
  return found.sort((a, b) => b.call.time - a.call.time);
}

/** Looks through the sessions of each scope in turn. Throws when none has a call for these hooks. */
export function findLastCalls(
  scopes: readonly Scope[],
  placed: readonly PlacedStep[],
  { session: named, match }: TestOptions,
): LastCalls {
  const clients = [...new Set(placed.map(({ client }) => client))];
  const events = [...new Set(placed.map(({ event }) => event))];
  let hasSessions = false;
  for (const scope of scopes) {
    const sessions = sessionsNamed(scope, withGuests(clients, scope), named);
    hasSessions ||= sessions.length > 0;
    const found = search(sessions, placed, scope, match);
    const client = found[0]?.client;
    if (!client) continue;
    const calls = new Map(found.filter((each) => each.client === client).map(({ event, call }) => [event, call]));
    for (const event of events.filter((each) => !calls.has(each)))
      say(`Left out ${event}, since the transcripts have no ${describeWanted(event, placed, match)}.`);
    return { client, calls };
  }
  const titles = clients.map((client) => CLIENTS[client].title).join(' or ');
  const place = scopes.some(({ kind }) => kind === 'user') ? 'any project' : 'this project';
  const wanted = [...new Set(events.map((event) => describeWanted(event, placed, match)))].join(', and no ');
  const cause = hasSessions
    ? `The transcripts of ${named ? 'that session' : `${titles} for ${place}`} have no ${wanted}.`
    : `No transcript of ${named ? `a session "${named}"` : titles} was found for ${place}.`;
  throw new UserError(`${cause} Leave out --last to use a sample.`);
}
