import { dirname, join } from '../../support/path.js';
import { defineClient } from '../common/define-client.js';
import { fallbackEntry } from '../common/entry-text.js';
import type { ClientConfig } from '../types/config.js';
import {
  asGuest,
  cursorEntries,
  cursorLauncher,
  importEntry,
  normalEntry,
  plainEntry,
  toolPattern,
} from './entries.js';
import { cursorFaults, cursorHooks } from './faults.js';
import { DEFAULT_SECONDS, ownHookFile } from './guest.js';
import { TITLE } from './output.js';
import { CURSOR_EVENTS } from './payload.js';

export const cursor: ClientConfig = defineClient({
  id: 'cursor',
  title: TITLE,
  program: 'cursor-agent',
  events: CURSOR_EVENTS,
  standaloneFields: ['failClosed', 'loop_limit'],
  limits: {
    absentTools: ['Glob', 'Skill', 'NotebookEdit', 'MultiEdit'],
    afterCompaction: `${TITLE} has no event after compaction, so the hook does not run then.`,
    onEvents: {
      PreCompact: `${TITLE} takes no decision or text on PreCompact, so the hook can only observe.`,
      SubagentStart: `${TITLE} takes no context on SubagentStart.`,
    },
    hidesStatusMessage: true,
  },
  asGuest,
  hookFile: cursorHooks,
  sets: ['permissions.allow', 'permissions.deny'],
  records: ['version', 'authInfo', 'privacyCache', 'serverConfigCache', 'statsigBootstrap', 'hasChangedDefaultModel'],
  selfWritten: [],
  stakes: { grants: ['permissions.allow'], bans: ['permissions.deny'], strictness: {}, plugins: [] },
  rivals: [],

  /** The settings are those of Cursor's CLI. The editor keeps its own elsewhere. */
  files(scope) {
    const path = ownHookFile(scope);
    const settings = join(dirname(path), scope.kind === 'project' ? 'cli.json' : 'cli-config.json');
    return { settings: { path: settings, format: 'json' }, hooks: { path, format: 'jsonc' } };
  },
  faults: cursorFaults,

  defaultTimeoutMs: () => DEFAULT_SECONDS * 1000,
  entries: cursorEntries,
  fallbackEntry: (entry, hook, scope) => fallbackEntry(cursorLauncher(scope), entry, hook),
  toolPattern,

  importEntry: (entry) => importEntry(cursor, entry),
  normalEntry,
  plainEntry,
});
