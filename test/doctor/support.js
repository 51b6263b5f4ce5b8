import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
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

/** The `scripts` of `oneHook`, for one script in a language. */
export const sh = (text) => ({ scripts: { 'a.sh': `#!/bin/bash\n${text}\n` } });
export const py = (text) => ({ scripts: { 'a.py': `#!/usr/bin/env python3\nimport json, os, sys\n${text}\n` } });
export const js = (text, name = 'a.mjs') => ({ scripts: { [name]: `#!/usr/bin/env node\n${text}\n` } });

/** A test for each `[name, hook, id, line]`: the hook has that finding, and no other. */
export function eachFault(cases) {
  test.each(cases)('%s', (_name, hook, id, line) => {
    expect(problems(oneHook(hook))).toMatchObject([
      { id, fix: expect.any(String), ...(line && { line, excerpt: expect.any(String) }) },
    ]);
  });
}

/** Starts a session, and returns what the user is shown. */
export function start(box, session = `session-${Math.random()}`) {
  return box.fire('SessionStart', { session_id: session }).reply.systemMessage ?? '';
}

export function repeat(times, work) {
  for (let round = 0; round < times; round++) work(round);
}
