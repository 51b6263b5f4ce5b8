import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import { programPosition } from '../../shell/wrappers.js';
import { basename } from '../../support/path.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import type { ProgramRun } from '../analysis/scripts/code.js';
import { warningsIn } from '../code-findings.js';
import { eventNameFor } from '../hooks.js';
import { defineRule } from '../rule.js';

/** Every session has these events, however short it is. */
const IN_EVERY_SESSION = ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd'];
const SETS_FLAG = /\b([A-Z][A-Z\d]*_[A-Z\d_]+)["']?\]?\s*[=:]\s*["']?(?:1|true|yes)\b/g;

/**
 * Whether the code prevents recursion: by a variable that it sets and tests, by a lock, or by another config folder.
 */
function hasWayOut({ all }: HookCode): boolean {
  const text = all.map(({ bare }) => bare).join('\n');
  const isLookedAt = ([, name = '']: RegExpMatchArray) => text.split(name).length > 2;
  return (
    [...text.matchAll(SETS_FLAG)].some(isLookedAt) ||
    /(\b|_|f)(lock|LOCK)|disableAllHooks|_CONFIG_DIR\W*[=:]|_HOME=|ENTRYPOINT/.test(text)
  );
}

function startsSession({ words }: ProgramRun, { hook: { client } }: HookCode): boolean {
  const [program = '', ...args] = words.slice(programPosition(words, { throughRunners: true }));
  return basename(program) === CLIENTS[client].program && DIAGNOSTICS[client].startsSession(args);
}

export const hookRecursion = defineRule({
  id: 'hook-recursion',
  // A hook starts a session, as with `claude -p`, that runs the hook again.
  description: 'A hook starts a session that runs the hook again',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, all, events } = hookCode;
      if (!events.every((event) => IN_EVERY_SESSION.includes(event)) || hook.component) return [];
      return all.flatMap((code) => {
        // In a temporary folder a project's hooks are not loaded, and a plugin's may find nothing to do.
        const isLoadedThere = hook.scope === 'user' && !hook.inPlugin;
        const run = code.runs.find((each) => (isLoadedThere || !each.isElsewhere) && startsSession(each, hookCode));
        if (!run || hasWayOut(hookCode)) return [];
        const problem = `starts ${CLIENTS[hook.client].program} on ${eventNameFor(hook, hook.event)}, and that session runs the same hook again`;
        const fix = 'Set a variable for the new session, and exit 0 at once when it is set.';
        return warningsIn(hook, code, [{ start: run.start, problem, fix }]);
      });
    }),
});
