import { join, relative } from 'node:path';
import type { Scope } from '../../model/plan.js';
import { scopesOf } from '../../store/scope.js';
import { realPath } from '../../support/files.js';
import { type JsonObject, valueAt } from '../../support/json.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { mainCheckout, repositoryOf } from '../../support/repository.js';
import { count, someOf } from '../../support/text.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { type KnownFields, unknownFields } from '../common/ignored-fields.js';
import {
  type ClientDiagnostics,
  type ClientFinding,
  type ClientSetup,
  decider,
  type HookSource,
  type HookSwitch,
  isSettingsFile,
  type ParsedFile,
} from '../types/diagnostics.js';
import { codexConfigDir, MOST_SECONDS } from './entries.js';
import { publishedPlugins } from './plugins.js';
import { codexProtocol, unsetVariable } from './protocol.js';
import { sample } from './samples.js';
import { ignoredSettings } from './settings.js';
import { type Approval, approvalOf, userConfigPath } from './trust.js';
import { worktreesWithoutRun } from './worktrees.js';

const FIELDS: KnownFields = {
  title: 'Codex',
  handler: `type command commandWindows command_windows timeout statusMessage async additionalContextLimit onFailure
    server tool input`.split(/\s+/),
  timeoutUnit: 'seconds',
};

/** In a linked work tree, Codex takes the hooks and the trust of the main checkout. */
function inMainCheckout(path: string, { root }: Scope): string {
  const top = repositoryOf(root);
  return top ? join(realPath(mainCheckout(top)), relative(top, path)) : path;
}

function hookSources(scope: Scope): HookSource[] {
  return scopesOf(scope).flatMap((each): HookSource[] => [
    { path: join(codexConfigDir(each), 'config.toml'), format: 'toml', scope: each.kind },
    { path: join(codexConfigDir(each), 'hooks.json'), format: 'json', scope: each.kind },
  ]);
}

const UNAPPROVED: Record<Exclude<Approval, 'trusted'>, string> = {
  untrusted: 'not approved',
  modified: 'changed since you approved them',
  disabled: 'turned off',
};

function unapprovedHooks({ sources, scope, reader }: ClientSetup, config: JsonObject): ClientFinding[] {
  const where = scope.kind === 'project' ? ` in ${scope.root}` : '';
  const files = sources.flatMap((file) => {
    if (!isSettingsFile(file)) return [];
    const path = file.scope === 'project' ? inMainCheckout(file.path, scope) : file.path;
    return { path, ...reader.load({ ...file, path }) };
  });
  return files.flatMap(({ path, value = {}, line }) =>
    Object.entries(UNAPPROVED).flatMap(([state, words]): ClientFinding[] => {
      const entries = groupedHooks
        .read(value)
        .filter((entry) => entry.handler.type === 'command' && approvalOf(path, entry, config) === state);
      const [first] = entries;
      if (!first) return [];
      const events = someOf([...new Set(entries.map(({ event }) => event))], 4);
      return [
        {
          severity: state === 'disabled' ? 'warning' : 'error',
          message: `Codex skips ${count(entries.length, 'hook')} in ${displayPath(path)} without a word (${events}): they are ${words}.`,
          fix: `Start \`codex\`${where}, type /hooks, review them, and ${state === 'disabled' ? 'turn them on' : 'press t to trust them all'}. hookctl never approves for you.`,
          file: path,
          line: line(first.path),
        },
      ];
    }),
  );
}

const hasHooks = ({ value = {} }: ParsedFile) => groupedHooks.read(value).length > 0;

function untrustedFolder({ scope, sources: files }: ClientSetup, config: JsonObject): ClientFinding[] {
  const inProject = files.find((file) => file.scope === 'project' && hasHooks(file));
  const level = [...ancestors(scope.root), ...ancestors(inMainCheckout(scope.root, scope))]
    .map((folder) => valueAt(config, ['projects', folder, 'trust_level']))
    .find(Boolean);
  if (!inProject || level === 'trusted') return [];
  return [
    {
      severity: 'error',
      message: "Codex does not trust this folder, so it ignores the project's hooks and settings.",
      fix: `Start \`codex\` in ${scope.root} and accept its trust dialog.`,
      file: inProject.path,
    },
  ];
}

function missingTrust(setup: ClientSetup): ClientFinding[] {
  const config = setup.sources.find(({ path }) => path === userConfigPath())?.value ?? {};
  return [...untrustedFolder(setup, config), ...unapprovedHooks(setup, config)];
}

function strandedEntries({ scope, governed }: ClientSetup): ClientFinding[] {
  const isDispatched = Object.values(governed?.chains ?? {}).some((steps) => steps.some(({ direct }) => !direct));
  if (scope.kind === 'user' || !isDispatched) return [];
  const file = join(codexConfigDir(scope), 'hooks.json');
  return worktreesWithoutRun(file).map((worktree) => ({
    severity: 'warning',
    message: `The worktree ${displayPath(worktree)} has no .hookctl/run. Codex takes its entries from this checkout, so there the baseline's gates are off, and its scripts run in no order.`,
    fix: 'Commit .hookctl/, and merge that commit into the branch of the worktree.',
    file,
  }));
}

function hookSwitches({ sources: files }: ClientSetup): HookSwitch[] {
  // The second name is the older one.
  const name = ['hooks', 'codex_hooks'].find((each) => decider(files, ['features', each])) ?? 'hooks';
  const source = decider(files, ['features', name]);
  if (!source || valueAt(source.value, ['features', name]) !== false || !files.some(hasHooks)) return [];
  return [
    { setting: `"${name}" is false under [features]`, stops: 'hooks', fix: 'Remove that line.', file: source.path },
  ];
}

export const codexDiagnostics: ClientDiagnostics = {
  sources: hookSources,
  published: publishedPlugins,
  pluginVariables: ['PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT'],
  misplacedFiles: (scope) =>
    scopesOf(scope).flatMap((each) =>
      ['settings.json', 'config.json', 'hooks/hooks.json'].map((name) => join(codexConfigDir(each), name)),
    ),
  referrers: (scope) => [join(codexConfigDir(scope), 'skills')],
  timeoutUnitMs: 1000,
  protocol: codexProtocol,
  startsSession: (args) =>
    ['exec', 'e'].includes(args[0] ?? '') && !args.some((arg) => /hooks|^--ignore-user-config/.test(arg)),
  ignoredSettings,

  hookSwitches,
  missingTrust,
  signsOfUse: ['config.toml', 'auth.json', 'sessions', 'version.json'],
  strandedEntries,
  ignoredFields: (handler) => unknownFields(handler, FIELDS),
  timeLimitSeconds: ({ event }) => MOST_SECONDS[event],
  unsetVariable,

  sample,
};
