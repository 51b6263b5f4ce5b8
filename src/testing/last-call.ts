// Finds what `test --last` gives a hook: the latest call or prompt in the clients' transcripts that the hook matches.

import { DIAGNOSTICS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import type { Moment, PastCall } from '../clients/types/history.js';
import { latestFirst, momentsOf, type PastSession, type ReadingTally } from '../history/past-sessions.js';
import type { ClientId } from '../model/clients.js';
import { type EventName, isToolEvent } from '../model/events.js';
import { matches } from '../model/matcher.js';
import type { Step } from '../model/plan.js';
import { textField } from '../model/verdict.js';
import { compact, type JsonObject } from '../support/json.js';

export interface LastCall {
  session: PastSession;
  time: number;
  /** `session` is for an event of which a transcript has no payload. */
  kind: 'call' | 'prompt' | 'session';
  /** The canonical fields that the transcript has. */
  fields: JsonObject;
}

/** The hooks of one client on one event. */
export interface Listeners {
  client: ClientId;
  event: EventName;
  steps: readonly Step[];
  /** Limits the search to calls of this tool. */
  tool?: string;
}

/** When an agent looks into a hook, its latest call is that very command. */
const INVESTIGATION = /\bhookctl(\.js)?\s+(test|doctor|list|log|why)\b/;

function isMatched({ tool_name, tool_input }: PastCall, { client, event, steps, tool }: Listeners): boolean {
  if ((tool ?? tool_name) !== tool_name || INVESTIGATION.test(textField(tool_input, 'command') ?? '')) return false;
  const { dialect } = RUNTIMES[client];
  const request = { event, subject: tool_name, session: '', project: '', transcript: '', fields: { tool_input } };
  return steps.some(({ match, usesDialect }) =>
    usesDialect && dialect
      ? dialect.matches(match, event, DIAGNOSTICS[client].sample(request))
      : matches(match, tool_name),
  );
}

type Candidate = Pick<LastCall, 'kind' | 'fields'> & { moment: Moment };

function* callsIn(moments: Iterable<Moment>, listeners: Listeners): Generator<Candidate> {
  const { event } = listeners;
  const needsResult = event === 'PostToolUse' || event === 'PostToolUseFailure';
  const open = new Map<string, Candidate>();
  for (const moment of moments) {
    if (moment.kind === 'call') {
      const call = moment.calls.findLast((each) => isMatched(each, listeners));
      if (!call) continue;
      const { tool_name, tool_input } = call;
      const candidate: Candidate = { kind: 'call', moment, fields: { tool_name, tool_input, tool_use_id: moment.id } };
      if (needsResult) open.set(moment.id, candidate);
      else yield candidate;
    } else if (moment.kind === 'result') {
      const [began, { result }] = [open.get(moment.id), moment];
      open.delete(moment.id);
      if (!began || !result || 'error' in result !== (event === 'PostToolUseFailure')) continue;
      const outcome: JsonObject = 'error' in result ? { error: result.error } : { tool_response: result.response };
      yield { ...began, moment: { cwd: began.moment.cwd, ...moment }, fields: { ...began.fields, ...outcome } };
    }
  }
}

function* candidateIn(session: PastSession, listeners: Listeners, tally: ReadingTally): Generator<Candidate> {
  const { event } = listeners;
  const moments = momentsOf(session, tally);
  if (isToolEvent(event)) return yield* callsIn(moments, listeners);
  const isOfSubagent = event === 'SubagentStart' || event === 'SubagentStop';
  for (const moment of moments) {
    const { agent } = moment;
    if (event === 'UserPromptSubmit') {
      if (moment.kind === 'prompt') yield { kind: 'prompt', moment, fields: { prompt: moment.text } };
    } else if (isOfSubagent === (agent !== undefined)) {
      const own = agent && event === 'SubagentStop' ? session.files.find((file) => file.includes(agent)) : undefined;
      yield { kind: 'session', moment, fields: compact({ agent_transcript_path: own }) };
    }
  }
}

/** The search stops at the first session that was last written before the best call so far. */
export function lastCall(
  sessions: readonly PastSession[],
  listeners: Listeners,
  tally: ReadingTally,
): LastCall | undefined {
  let last: LastCall | undefined;
  for (const { session, writtenAt } of latestFirst(sessions)) {
    if (last && writtenAt < last.time) break;
    for (const { kind, fields, moment } of candidateIn(session, listeners, tally)) {
      const { time, cwd = session.cwd, agent } = moment;
      if (last && time < last.time) continue;
      last = { session, time, kind, fields: compact({ cwd, agent_id: agent, ...fields }) };
    }
  }
  return last;
}
