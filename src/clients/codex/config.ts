import type { EventName } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact } from '../../support/json.js';
import { join, relative } from '../../support/path.js';
import { repositoryOf } from '../../support/repository.js';
import { shellQuote } from '../../support/text.js';
import { defineClient } from '../common/define-client.js';
import { refusalOf } from '../common/entry-text.js';
import { fixedGroupedHooks } from '../common/grouped-hooks.js';
import { importDialectHook } from '../common/import-hook.js';
import { withoutDefaults } from '../common/normal-entry.js';
import { type ProjectWords, plainCommand } from '../common/plain-command.js';
import { escaped, FOUND, type PowerShellWords, powerShellPart } from '../common/powershell-command.js';
import { forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import type { Imported, Origin } from '../types/config.js';
import { CODEX_EVENTS, codexConfigDir, codexEntries, codexFallback, codexTimeoutMs, MOST_SECONDS } from './entries.js';
import { codexFaults, MODEL_EVENTS } from './faults.js';
import { codexRivals } from './settings.js';
import { codexStakes } from './stakes.js';
import { PATCH_TOOL, PLAIN_SPAWN_TOOL, SPAWN_TOOL } from './tools.js';
import { approvalOf } from './trust.js';

const REPOSITORY_IN_SHELL = '$(git rev-parse --show-toplevel 2>/dev/null || pwd)';

/** Git may be missing, and PowerShell misreads its output where the console is not set to UTF-8. */
const FIND_REPOSITORY =
  '$d="$PWD"; while($d -and !(Test-Path -LiteralPath "$d/.git")){$d=Split-Path $d}; if(!$d){$d=$PWD}';

/** Codex gives hooks no project folder. A package's folder is found from the top of its repository. */
const belowTop = ({ kind, root }: Scope) => (kind === 'project' ? relative(repositoryOf(root) ?? root, root) : '');

function powerShellWords(scope: Scope): PowerShellWords {
  const below = belowTop(scope);
  return { folder: below ? `${FOUND}/${escaped(below)}` : FOUND, setup: FIND_REPOSITORY };
}

function projectWords(scope: Scope): ProjectWords {
  const below = belowTop(scope);
  return {
    folder: REPOSITORY_IN_SHELL + (below && `/${below.replace(/["$`\\]/g, '\\$&')}`),
    fromRoot: (path) => `"${REPOSITORY_IN_SHELL}${below && `"/${shellQuote(below)}"`}"/${path}`,
  };
}

const asWritten = (command: string) =>
  command.replace(/"\$\(git rev-parse --show-toplevel 2>\/dev\/null \|\| pwd\)"\/(?:[^"]+""\/)?/g, '');

function importEntry(entry: Registration, origin?: Origin): Imported {
  if (origin && approvalOf(origin.file, origin.entry) === 'disabled') return { reason: 'it is turned off in Codex' };
  const { type, command, timeout, statusMessage, ...fields } = entry.handler;
  if (type !== 'command') return { reason: 'it is not a command' };
  if (MODEL_EVENTS.includes(entry.event)) return { reason: `hookctl has no ${entry.event} entry in Codex` };
  if (fields.onFailure === 'block')
    return { reason: "it fails closed, which hookctl's own entries in Codex cannot, since they must never change" };
  const isList = parseMatcher(entry.matcher).kind === 'names' && /[,\s]/.test(entry.matcher ?? '');
  if (isList)
    return { reason: `Codex takes no comma or space in the matcher ${entry.matcher}, so it does not run as meant` };
  const { onFailure, ...others } = fields;
  return importDialectHook(codex, entry, { details: compact({ timeout, statusMessage }) as HookSpec, fields: others });
}

/** Codex's own spelling of a matcher. Codex accepts Edit and Write for a patch, but no commas, and not Agent. */
function nativeMatcher({ match, usesDialect }: Step): string | undefined {
  const matcher = parseMatcher(match);
  if (usesDialect || matcher.kind !== 'names') return match;
  return [...matcher.names, ...(matches(match, 'Agent') ? [SPAWN_TOOL] : [])].join('|');
}

function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, statusMessage, standalone, usesDialect } = step;
  if (action.kind === 'builtin' || action.kind === 'client' || (event === 'PostToolUseFailure' && !usesDialect))
    return undefined;
  const project = projectWords(scope);
  const command = plainCommand(action, scope, project);
  const relative = asWritten(command);
  const handler = compact({
    type: 'command',
    command:
      !usesDialect && command.includes('CLAUDE_PROJECT_DIR')
        ? `export CLAUDE_PROJECT_DIR="${project.folder}"; ${command}`
        : command,
    // Of any other line that gives a script to an interpreter, PowerShell may still run a form with relative paths.
    commandWindows:
      powerShellPart(action, scope, powerShellWords(scope)) ??
      (command.indexOf(`"${REPOSITORY_IN_SHELL}`) > 0 && !refusalOf({ command: relative }) ? relative : undefined),
    timeout: timeoutMs === 0 || timeoutMs === codexTimeoutMs(event) ? undefined : Math.ceil(timeoutMs / 1000),
    statusMessage,
    ...standalone,
  });
  return { event: CODEX_EVENTS[event] ?? event, matcher: nativeMatcher(step), handler };
}

const normalEntry = (entry: Registration) =>
  withoutDefaults(entry, {
    ignored: entry.handler.onFailure === 'block' ? [] : ['onFailure'],
    defaults: { timeout: codexTimeoutMs(entry.event) / 1000 },
    asWritten,
  });

function toolPattern(step: Step): string {
  const { match } = forGrep(step);
  const own = [
    ...(matches(match, 'Edit') || matches(match, 'Write') ? [PATCH_TOOL] : []),
    ...(matches(match, 'Agent') ? [SPAWN_TOOL, PLAIN_SPAWN_TOOL] : []),
  ];
  return [toExtendedRegex(match), ...own.map((name) => `^${name}$`)].join('|');
}

export const codex = defineClient({
  id: 'codex',
  title: 'Codex',
  events: CODEX_EVENTS,
  standaloneFields: ['async', 'additionalContextLimit', 'commandWindows'],
  limits: {
    // Codex reads and searches through the shell.
    absentTools: ['Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch', 'Skill', 'NotebookEdit', 'MultiEdit', 'TodoWrite'],
    sharedSeconds: MOST_SECONDS,
  },
  hookFile: fixedGroupedHooks,
  sets: ['sandbox_workspace_write.writable_roots'],
  offSwitch: { path: ['features', 'hooks'], value: false },
  rivals: codexRivals,
  records: ['description', 'projects', 'notice', 'tui.screen_reader_detection_done', 'tui.model_availability_nux'],
  selfWritten: ['plugins', 'marketplaces'],
  stakes: codexStakes,

  files: (scope) => ({
    settings: { path: join(codexConfigDir(scope), 'config.toml'), format: 'toml' },
    hooks: { path: join(codexConfigDir(scope), 'hooks.json'), format: 'json' },
  }),
  faults: codexFaults,

  defaultTimeoutMs: codexTimeoutMs,
  entries: codexEntries,
  fallbackEntry: codexFallback,
  toolPattern,

  importEntry,
  isApproved: (file, entry) => approvalOf(file, entry) === 'trusted',
  normalEntry,
  plainEntry,
});
