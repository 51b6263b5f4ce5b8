// What a person knows a session by. It is read from the client's transcript each time, and is never stored.

import { DIAGNOSTICS } from '../clients/index.js';
import { readJsonLines } from '../formats/json-lines.js';
import type { SessionRecord } from '../store/sessions.js';
import { isExpected, UserError } from '../support/errors.js';
import { isFile } from '../support/files.js';
import { maskText } from '../support/secrets.js';
import { oneLine } from '../support/text.js';
import { nameOf } from './session-names.js';

export type TitleSource = Pick<SessionRecord, 'client' | 'transcript' | 'name'>;

const SEARCHED_BYTES = 4 * 1024 * 1024;
/** A prompt can hold a whole file. This is enough to recognise a secret that begins in the part that is shown. */
const MASKED_LENGTH = 8000;
const TITLE_LENGTH = 80;
const SESSIONS_LISTED = 10;
/** Many sessions begin with a command such as /clear, which says nothing of their work. */
const BARE_COMMAND = /^\/\S+$/;

function firstPrompt({ client, transcript }: TitleSource): string | undefined {
  const read = DIAGNOSTICS[client].history?.reader('/');
  if (!read || !transcript || !isFile(transcript)) return undefined;
  const tally = { bytes: 0, damaged: 0 };
  let command: string | undefined;
  for (const line of readJsonLines(transcript, tally)) {
    for (const text of read(line).flatMap((moment) => (moment.kind === 'prompt' && moment.text.trim()) || [])) {
      if (!BARE_COMMAND.test(text)) return text;
      command ??= text;
    }
    if (tally.bytes > SEARCHED_BYTES) break;
  }
  return command;
}

/** The session's name, or else its first prompt, as one masked line. Undefined when neither can be read. */
export function titleOf(session: TitleSource): string | undefined {
  try {
    const text = nameOf(session) || firstPrompt(session);
    return text && oneLine(maskText(text.slice(0, MASKED_LENGTH)), TITLE_LENGTH);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Asks the user to choose. `describe` is called only for the sessions that are listed. */
export function severalSessions<Session extends { id: string }>(
  which: 'match' | 'are live',
  sessions: readonly Session[],
  describe: (session: Session) => (string | undefined)[],
): UserError {
  const lines = sessions
    .slice(0, SESSIONS_LISTED)
    .map((session) => [oneLine(session.id), ...describe(session)].filter(Boolean).join('  '));
  if (sessions.length > lines.length) lines.push(`and ${sessions.length - lines.length} more`);
  return new UserError([`Several sessions ${which}. Name one with --session:`, ...lines].join('\n  '));
}
