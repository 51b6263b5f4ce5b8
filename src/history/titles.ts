import { RECORDING_CLIENTS } from '../clients/hook-records.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { sessionsOf } from '../records/tallies.js';
import { titleOf } from '../session/session-titles.js';
import { scopesOf } from '../store/scope.js';
import { readSession } from '../store/sessions.js';
import { stampOf } from '../support/files.js';
import { pastSessions } from './past-sessions.js';

export interface SessionKey {
  id: string;
  client: ClientId;
  transcript?: string;
}

/** The titles of a scope's sessions. A transcript is read again only once it has changed. */
export class SessionTitles {
  private readonly transcripts = new Map<string, string | undefined>();
  private readonly known = new Map<string, { stamp: string; title?: string }>();

  constructor(private readonly scope: Scope) {}

  of({ id, client, transcript: named }: SessionKey): string | undefined {
    const [record] = scopesOf(this.scope).flatMap((each) => readSession(each, id) ?? []);
    const transcript = record?.transcript ?? named ?? this.findTranscript({ id, client });
    const stamp = transcript ? stampOf(transcript) : '';
    if (this.known.get(id)?.stamp !== stamp)
      this.known.set(id, { stamp, title: titleOf({ client, transcript, name: record?.name }) });
    return this.known.get(id)?.title;
  }

  /** For a session that hookctl did not see start. One search notes all that it finds. */
  private findTranscript({ id, client }: SessionKey): string | undefined {
    if (!this.transcripts.has(id)) {
      this.transcripts.set(id, undefined);
      // A client that records its hooks can list its sessions without opening them.
      const found = RECORDING_CLIENTS.includes(client)
        ? sessionsOf([client], this.scope)
        : pastSessions(this.scope, [client]).map((session) => ({ id: session.id, path: session.files[0] }));
      for (const each of found) this.transcripts.set(each.id, each.path);
    }
    return this.transcripts.get(id);
  }
}
