import { join } from 'node:path';
import type { EventName } from '../../model/events.js';
import { asEvent, isToolEvent } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { BaselineVersion, Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { userScope } from '../../store/scope.js';
import { compact } from '../../support/json.js';
import { displayPath, isInside } from '../../support/paths.js';
import { canonicalDenial } from '../canonical/reply.js';
import { plainShellCommand } from '../common/commands.js';
import { commonLimits, importDialectHook } from '../common/dialect-hooks.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { toExtendedRegex } from '../common/tool-pattern.js';
import type { ClientConfig, Imported, Origin } from '../types/config.js';
import { CODEX_EVENTS, codexConfigDir, codexEntries, codexTimeoutMs, SHORT_EVENTS, SHORT_SECONDS } from './entries.js';
import { codexFaults, MODEL_EVENTS } from './faults.js';
import { PATCH_TOOL, PLAIN_SPAWN_TOOL, SPAWN_TOOL } from './tools.js';
import { approvalOf } from './trust.js';
import { worktreesWithoutRun } from './worktrees.js';

const STANDALONE_FIELDS = ['async', 'additionalContextLimit', 'commandWindows'];
/** Claude Code's tools that Codex has no hook for: it reads and searches through the shell. */
const ABSENT_TOOLS = [
  'Read',
  'Glob',
  'Grep',
  'WebFetch',
  'WebSearch',
  'Skill',
  'NotebookEdit',
  'MultiEdit',
  'TodoWrite',
];
const PROJECT_IN_SHELL = '$(git rev-parse --show-toplevel 2>/dev/null || pwd)';

function supports(event: EventName, step: Step): { runs: boolean; limits: string[] } {
  const { runs, limits } = commonLimits(codex, event, step, {
    standaloneFields: STANDALONE_FIELDS,
    absentTools: ABSENT_TOOLS,
  });
  if (!runs) return { runs, limits };
  if (step.standalone) limits.push('as a standalone hook it has an entry of its own, which needs its own approval.');
  else if (step.statusMessage)
    limits.push('"statusMessage" is not shown, since changing an entry would revoke its approval.');
  if (SHORT_EVENTS.includes(event) && step.timeoutMs > SHORT_SECONDS * 1000) {
    limits.push(`Codex gives all ${event} hooks ${SHORT_SECONDS} s together.`);
  }
  return { runs, limits };
}

function importEntry(entry: Registration, origin?: Origin): Imported {
  if (origin && approvalOf(origin.file, origin.entry) === 'disabled') return { reason: 'it is turned off in Codex' };
  const { type, command, timeout, statusMessage, ...fields } = entry.handler;
  if (type !== 'command') return { reason: 'it is not a command' };
  if (MODEL_EVENTS.includes(entry.event)) return { reason: `hookctl has no ${entry.event} entry in Codex` };
  if (fields.onFailure === 'block')
    return { reason: "it fails closed, which hookctl's own entries in Codex cannot, since they must never change" };
  const [worktree] =
    origin && !isInside(codexConfigDir(userScope()), origin.file) ? worktreesWithoutRun(origin.file) : [];
  if (worktree)
    return {
      reason: `Codex also runs it in the worktree ${displayPath(worktree)}, which has no .hookctl/run`,
    };
  const isList = parseMatcher(entry.matcher).kind === 'names' && /[,\s]/.test(entry.matcher ?? '');
  if (isList)
    return { reason: `Codex takes no comma or space in the matcher ${entry.matcher}, so it does not run as meant` };
  const { onFailure, ...others } = fields;
  return importDialectHook(codex, entry, {
    details: compact({ timeout, statusMessage }) as HookSpec,
    fields: others,
    standaloneFields: STANDALONE_FIELDS,
    // All the hooks of such an event share a few seconds.
    parallel: isToolEvent(asEvent(entry.event)) || SHORT_EVENTS.includes(entry.event),
  });
}

/** Codex's own spelling of a matcher. It takes Edit and Write for a patch, but no commas, and not Agent. */
function nativeMatcher({ match, usesDialect }: Step): string | undefined {
  const matcher = parseMatcher(match);
  if (usesDialect || matcher.kind !== 'names') return match;
  return [...matcher.names, ...(matches(match, 'Agent') ? [SPAWN_TOOL] : [])].join('|');
}

function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, statusMessage, standalone, usesDialect } = step;
  if (action.kind === 'builtin' || action.kind === 'client' || (event === 'PostToolUseFailure' && !usesDialect))
    return undefined;
  const command = plainShellCommand(action, scope, PROJECT_IN_SHELL);
  const handler = compact({
    type: 'command',
    command:
      !usesDialect && command.includes('CLAUDE_PROJECT_DIR')
        ? `export CLAUDE_PROJECT_DIR="${PROJECT_IN_SHELL}"; ${command}`
        : command,
    timeout: timeoutMs === 0 || timeoutMs === codexTimeoutMs(event) ? undefined : Math.ceil(timeoutMs / 1000),
    statusMessage,
    ...standalone,
  });
  return { event: CODEX_EVENTS[event] ?? event, matcher: nativeMatcher(step), handler };
}

function guardedTools({ match }: Step, version: BaselineVersion): string[] {
  const spawns = version === 1 ? [SPAWN_TOOL] : [SPAWN_TOOL, PLAIN_SPAWN_TOOL];
  const own = [
    ...(matches(match, 'Edit') || matches(match, 'Write') ? [PATCH_TOOL] : []),
    ...(matches(match, 'Agent') ? spawns : []),
  ];
  return [toExtendedRegex(match), ...own.map((name) => `^${name}$`)];
}

export const codex: ClientConfig = {
  id: 'codex',
  title: 'Codex',
  program: 'codex',
  events: CODEX_EVENTS,
  hookFile: groupedHooks,
  sets: ['sandbox_workspace_write.writable_roots'],
  offSwitch: { path: ['features', 'hooks'], value: false },
  records: ['description', 'projects', 'notice', 'tui.screen_reader_detection_done', 'tui.model_availability_nux'],
  selfWritten: ['plugins', 'marketplaces'],

  configDir: codexConfigDir,
  files: (scope) => ({
    settings: { path: join(codexConfigDir(scope), 'config.toml'), format: 'toml' },
    hooks: { path: join(codexConfigDir(scope), 'hooks.json'), format: 'json' },
  }),
  faults: codexFaults,
  reloads: () => false,

  defaultTimeoutMs: codexTimeoutMs,
  entries: codexEntries,
  companions: () => ({}),
  supports,
  fallback: {
    toolPattern: (steps, version) => [...new Set(steps.flatMap((step) => guardedTools(step, version)))].join('|'),
    denial: canonicalDenial,
  },

  importEntry,
  // Also one that seems to have changed since, because Codex may digest a field that hookctl does not know.
  isTiedToPlace: (file, entry) => approvalOf(file, entry) !== 'untrusted',
  plainEntry,
};
