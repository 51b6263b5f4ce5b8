import { utimesSync } from 'node:fs';
import { hookPath } from '../doctor/support.js';
import { HookTranscript } from '../support/hook-transcript.js';
import { hooksOf, SETTINGS, sandbox } from '../support/sandbox.js';

export const DAY_MS = 86_400_000;
export const SCRIPT = '.claude/hooks/a.sh';
export const COMMAND = hookPath('a.sh');

/** Makes files look as if they were last written this long ago. */
export function age(box, days, ...names) {
  const time = new Date(Date.now() - days * DAY_MS);
  for (const name of names) utimesSync(box.path(name), time, time);
  return box;
}

/** A sandbox whose files have been as they are for a month. */
export const settled = (files, options) => age(sandbox(files, options), 30, ...Object.keys(files));

/** A project without a baseline that has had one hook for a month. */
export const project = (event = 'PostToolUse', { matcher, script = '', ...fields } = {}) =>
  settled({
    [SETTINGS]: hooksOf({ [event]: [{ command: COMMAND, ...fields }] }, matcher),
    [SCRIPT]: `#!/bin/sh\n${script}\n`,
  });

let sessions = 0;

/** A session that began this many days ago, or else now. */
export function session(box, days, { id = `session-${++sessions}`, ...options } = {}) {
  const transcript = new HookTranscript(box, id, { time: days ? Date.now() - days * DAY_MS : undefined, ...options });
  return options.agent ? transcript : transcript.prompt('Go.');
}

export const found = (box, id, ...args) => box.findings(...args).filter((finding) => finding.id === id);
