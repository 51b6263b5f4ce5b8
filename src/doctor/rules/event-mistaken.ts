import { CLIENTS } from '../../clients/index.js';
import { basename } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { hookCodes, mentions } from '../analysis/hook-code.js';
import { about, eventNameFor } from '../hooks.js';
import { defineRule } from '../rule.js';

const FOR_THE_END = /session[-_]?(end|stop|close)|end[-_]?(of[-_])?session/i;
const REMOVES = /\brm\s|\b(unlink\w*|rmSync|rmtree|os\.remove)\(/;
const OWN_FILES = /mktemp|tempfile|tmpdir/;
const SAYS_CLEANUP = /\bclean(s|ing)?[- ]?up\b/i;

/** Stop sounds like the end of a session, and is the end of each turn. */
export const eventMistaken = defineRule({
  id: 'event-mistaken',
  // A script that is named for the end of a session is on Stop, which comes after every turn. Unless it cleans up, this
  // is a note.
  description: 'A script for the end of a session runs after every turn',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, scripts, events } = hookCode;
      const script = scripts.find(({ file }) => FOR_THE_END.test(basename(file)));
      if (hook.event !== 'Stop' || !script || !CLIENTS[hook.client].events.SessionEnd) return [];
      if (events.includes('SessionEnd') || mentions(hookCode, 'stop_hook_active')) return [];
      const { file, text, bare } = script;
      const cleansUp = SAYS_CLEANUP.test(text.slice(0, 300)) || (REMOVES.test(bare) && !OWN_FILES.test(bare));
      return {
        severity: cleansUp ? 'warning' : 'info',
        message: `${displayPath(file)} is named for the end of a session, but is on ${eventNameFor(hook, 'Stop')}, so it ${cleansUp ? 'cleans up' : 'runs'} after every turn.`,
        fix: `If it is meant to run once, register it on ${eventNameFor(hook, 'SessionEnd')}.`,
        ...about(hook, 'command'),
      };
    }),
});
