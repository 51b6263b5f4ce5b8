import { chmodSync } from 'node:fs';
import { hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

/** A hook script as a settings file should name it. */
export const hookPath = (name) => `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}`;

/** Errors and warnings: what a healthy set-up has none of. */
export const problems = (box, ...args) => box.findings(...args).filter(({ severity }) => severity !== 'info');
export const problemIds = (box, ...args) => problems(box, ...args).map(({ id }) => id);

/**
 * A project without a baseline that has one hook. `scripts` go into .claude/hooks, where the first is the
 * one registered unless there is a `command`. Other keys are fields of the handler.
 */
export function oneHook({ event = 'PreToolUse', matcher, scripts = {}, files, modes = {}, ...handler }) {
  const [first] = Object.keys(scripts);
  const box = sandbox({
    [SETTINGS]: hooksOf({ [event]: [{ command: first ? hookPath(first) : 'true', ...handler }] }, matcher),
    ...Object.fromEntries(Object.entries(scripts).map(([name, text]) => [`.claude/hooks/${name}`, text])),
    ...files,
  });
  for (const [name, mode] of Object.entries(modes)) chmodSync(box.path(`.claude/hooks/${name}`), mode);
  return box;
}

/** Starts a session, and returns what the user is shown. */
export function start(box, session = `session-${Math.random()}`) {
  return box.fire('SessionStart', { session_id: session }).reply.systemMessage ?? '';
}

export function repeat(times, work) {
  for (let round = 0; round < times; round++) work(round);
}
