// Plays the client's part: sends the dispatcher the payloads of a session, in the shapes that were recorded.
import { expect } from 'vitest';
import { recorded, sandbox, withoutRelayed } from '../support/sandbox.js';

export { bash } from '../support/sandbox.js';

export const mcp = (name, input = {}) => ({ tool_name: `mcp__support__${name}`, tool_input: input });
export const touching = (tool, path) => ({ tool_name: tool, tool_input: { file_path: path } });
export const blocks = (result) => [
  { type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) },
];

const SHELL_RESULT = recorded('claude', 'PostToolUse.Bash').tool_response;

export class Agent {
  constructor(box, session = 'session-1') {
    this.box = box;
    this.session = session;
  }

  /** What the client would make of the reply to an event. */
  send(event, fields = {}, options = {}) {
    const { code, stderr, reply } = this.box.fire(event, { session_id: this.session, ...fields }, options);
    expect({ code, stderr: withoutRelayed(stderr) }).toEqual({ code: 0, stderr: '' });
    const specific = reply.hookSpecificOutput ?? {};
    return {
      decision: specific.permissionDecision ?? reply.decision,
      reason: specific.permissionDecisionReason ?? reply.reason,
      context: specific.additionalContext,
      output: specific.updatedToolOutput,
      message: reply.systemMessage,
    };
  }

  start = (source = 'startup') => this.send('SessionStart', { source });
  prompt = (prompt) => this.send('UserPromptSubmit', { prompt });

  /** The reason for which a call is denied, or undefined when nothing at all is said about it. */
  denial(call, fields) {
    const { decision, reason, message } = this.send('PreToolUse', { ...call, ...fields });
    expect(decision).toBe(reason && 'deny');
    if (!reason) expect(message).toBeUndefined();
    return reason;
  }

  /** Reports that a call has run. */
  ran(call, result = {}, fields = {}) {
    const isMcp = call.tool_name.startsWith('mcp__');
    const response = isMcp ? blocks(result) : { ...(call.tool_name === 'Bash' && SHELL_RESULT), ...result };
    return this.send('PostToolUse', { ...call, tool_response: response, ...fields });
  }

  failed = (call, error = 'Exit code 1') => this.send('PostToolUseFailure', { ...call, error });

  /** A file in this session's state folder. */
  stateFile = (name) => `${this.box.state}/sessions/${this.session}/${name}`;
}

/** A project whose baseline has these hooks, and an agent in it. */
export function agentWith(hooks, files = {}) {
  return new Agent(sandbox(files).apply({ hooks }));
}

/** What `apply` says of a baseline that it must refuse. */
export function refusalOf(baseline, files = {}) {
  const box = sandbox({ ...files, '.hookctl/baseline.yaml': baseline });
  const { code, stderr } = box.hookctl('apply');
  expect(code, stderr).toBe(2);
  expect(box.exists('.claude')).toBe(false);
  return stderr;
}
