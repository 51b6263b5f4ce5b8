import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import type { BuiltinCall } from '../builtins/types.js';
import { canonicalInput } from '../clients/common/translate.js';
import { CLIENTS, DIAGNOSTICS } from '../clients/index.js';
import { RUNTIMES } from '../clients/runtimes.js';
import { type HookCall, readHookCall, subjectOf } from '../dispatch/hook-call.js';
import type { StepResult } from '../dispatch/step.js';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { EventChains, Step } from '../model/plan.js';
import { type HookInput, textField } from '../model/verdict.js';
import { valueAt } from '../support/json.js';
import { dirname, join } from '../support/path.js';
import { runEvent } from './run-event.js';
import type { Stage } from './stage.js';

/** A session in which hookctl plays the client's part. Its built-ins start with no state, and keep it on the stage. */
export class PlayedSession {
  private constructor(
    private readonly stage: Stage,
    private readonly chains: EventChains,
    /** The fields that all of the session's calls share. */
    private readonly blank: HookCall & Pick<BuiltinCall, 'isPlayed'>,
  ) {}

  static async open(stage: Stage, client: ClientId, chains: EventChains): Promise<PlayedSession> {
    const call = await readHookCall(stage.hooks.scope, client, 'SessionStart', Buffer.from('{}'), { isPlayed: true });
    const sessionDir = join(mkdtempSync(join(stage.scratch, 'state-')), 'sessions', 'played');
    // A script may keep state under the session's id, so that is neither a real session's nor an earlier test's.
    return new PlayedSession(stage, chains, {
      ...call,
      session: `hookctl-test-${randomUUID()}`,
      sessionDir,
      isPlayed: true,
    });
  }

  /** A case names its shell by its tool, so that it means the same for every client and on every system. */
  forCase(playsWindows: boolean): PlayedSession {
    const runtime = { ...this.blank.runtime, usesPowerShellOnWindows: undefined };
    return new PlayedSession(this.stage, this.chains, { ...this.blank, runtime, playsWindows });
  }

  get id(): string {
    return this.blank.session;
  }

  private get folder(): string {
    return dirname(dirname(this.blank.sessionDir));
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Gives one canonical input to these hooks. */
  async send(event: EventName, input: HookInput, steps: readonly Step[], project?: string): Promise<StepResult[]> {
    if (steps.length === 0) return [];
    const placed = this.stage.place(this.callFor(event, input, steps), this.blank.sessionDir, project);
    const call = { ...placed, env: { ...placed.env, HOOKCTL_SCRATCH: this.folder } };
    return runEvent(call, this.chains, steps);
  }

  private callFor(event: EventName, fields: HookInput, steps: readonly Step[]): HookCall {
    const { client, session } = this.blank;
    const isNative = RUNTIMES[client].speaksCanonical;
    // A hook in the client's own dialect reads the client's own payload.
    const payload = isNative
      ? fields
      : DIAGNOSTICS[client].sample({
          event,
          subject: subjectOf(event, fields),
          session,
          project: textField(fields, 'cwd') ?? this.stage.project,
          transcript: textField(fields, 'transcript_path') ?? '',
          fields,
        });
    const outcome = valueAt(fields, ['hookctl', 'outcome']) === 'unknown' ? 'unknown' : undefined;
    const input = isNative ? payload : canonicalInput(client, event, payload, fields, outcome);
    if (event === 'PostToolUseFailure') delete input.tool_response;
    const hasScripts = steps.some(({ action }) => action.kind !== 'builtin');
    const raw = Buffer.from(hasScripts ? `${JSON.stringify(payload)}\n` : '');
    const entryEvent = CLIENTS[client].events[event] ?? event;
    return { ...this.blank, entryEvent, event, raw, payload, inputs: [input], common: input };
  }
}
