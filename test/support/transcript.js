// Writes transcripts as Claude Code does. The tests in clients/real check the readers against real ones.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

let lines = 0;

export class Transcript {
  /** `agent` makes it the transcript of that subagent of the session. */
  constructor({ home, root }, session = 'session-1', { agent, cwd = root } = {}) {
    const folder = join(home, '.claude', 'projects', cwd.replace(/[^a-z\d]/gi, '-'));
    this.path = join(folder, agent ? `${session}/subagents/agent-${agent}.jsonl` : `${session}.jsonl`);
    this.common = { sessionId: session, cwd, isSidechain: Boolean(agent), agentId: agent };
    mkdirSync(dirname(this.path), { recursive: true });
  }

  raw(text) {
    appendFileSync(this.path, text);
    return this;
  }

  /** Each line is a millisecond later than the last one of any transcript. */
  line(type, content, fields) {
    const timestamp = new Date(Date.UTC(2025, 0, 1) + ++lines).toISOString();
    return this.raw(
      `${JSON.stringify({ type, ...this.common, timestamp, message: { role: type, content }, ...fields })}\n`,
    );
  }

  prompt = (text) => this.line('user', text);

  /** A call and its result. With `error` it failed, or was refused. */
  call({ tool_name: name, tool_input: input }, { id = `toolu_${lines}`, output = '', error } = {}) {
    this.line('assistant', [{ type: 'tool_use', id, name, input }]);
    const result = { type: 'tool_result', tool_use_id: id, content: error ?? output, is_error: error !== undefined };
    return this.line('user', [result]);
  }
}
