// Writes what Claude Code records of hooks. The tests in clients/real check the reader against real records.
import { randomUUID } from 'node:crypto';
import { Transcript } from './transcript.js';

export const fails = (command, stderr = 'boom', fields) => ({
  type: 'hook_non_blocking_error',
  command,
  stderr: `Failed with non-blocking status code: ${stderr}`,
  stdout: '',
  exitCode: 1,
  durationMs: 12,
  ...fields,
});

export const prints = (command, stdout, fields) => ({
  type: 'hook_success',
  command,
  stdout,
  stderr: '',
  exitCode: 0,
  durationMs: 12,
  ...fields,
});

let latest = 0;

export class HookTranscript extends Transcript {
  /** Its lines are written from `time` on, or else from now, and after those of every earlier transcript. */
  constructor(box, session, { time, ...options } = {}) {
    super(box, session, options);
    this.time = time;
  }

  add(fields, laterMs = 1) {
    if (this.time) this.time += laterMs;
    else latest = Math.max(latest + 1, Date.now());
    const timestamp = new Date(this.time ?? latest).toISOString();
    return this.raw(`${JSON.stringify({ ...fields, ...this.common, uuid: randomUUID(), timestamp })}\n`);
  }

  line(type, content, fields) {
    return this.add({ type, message: { role: type, content }, ...fields });
  }

  hook(event, attachment, { subject, id = randomUUID(), laterMs } = {}) {
    const hookName = [event, subject].filter(Boolean).join(':');
    return this.add(
      { type: 'attachment', attachment: { hookEvent: event, hookName, toolUseID: id, ...attachment } },
      laterMs,
    );
  }

  /** A call of a tool, with the records of its hooks. `denied` is what the model was told instead of a result. */
  use(tool, { input = {}, output = '', before = [], after = [], denied, laterMs } = {}) {
    const id = `toolu_${randomUUID()}`;
    this.line('assistant', [{ type: 'tool_use', id, name: tool, input }]);
    for (const each of before) this.hook('PreToolUse', each, { subject: tool, id });
    const content = denied ? `PreToolUse:${tool} hook error: ${denied}` : output;
    this.line('user', [{ type: 'tool_result', tool_use_id: id, content, is_error: Boolean(denied) }]);
    for (const each of after) this.hook('PostToolUse', each, { subject: tool, id, laterMs });
    return this;
  }

  uses(times, tool, options) {
    for (let round = 0; round < times; round++) this.use(tool, options);
    return this;
  }

  /** The end of a turn, with each Stop hook's time by its command. */
  stop(times, records = []) {
    for (const each of records) this.hook('Stop', each);
    const hookInfos = Object.entries(times).map(([command, durationMs]) => ({ command, durationMs }));
    return this.add({ type: 'system', subtype: 'stop_hook_summary', hookInfos });
  }

  offers(...addedNames) {
    return this.add({ type: 'attachment', attachment: { type: 'deferred_tools_delta', addedNames } });
  }
}
