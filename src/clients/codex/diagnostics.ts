import type { Scope } from '../../model/plan.js';
import { scopesOf } from '../../store/scope.js';
import { isFile, realPath } from '../../support/files.js';
import { isObject, type JsonObject, valueAt } from '../../support/json.js';
import { join, ownForm, relative } from '../../support/path.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { linkedWorktrees, mainCheckout, repositoryOf } from '../../support/repository.js';
import { isWindows } from '../../support/system.js';
import { count, someOf } from '../../support/text.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import {
  decidingFile,
  hasGroupedHooks,
  inConfigDirs,
  settingsSources,
  switchedOff,
  switchingFile,
} from '../common/setup.js';
import type { ClientDiagnostics, ClientFinding, ClientSetup } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';
import { codex } from './config.js';
import { MOST_SECONDS } from './entries.js';
import { codexHistory } from './history.js';
import { codexPlugins } from './plugins.js';
import { codexProtocol, unsetVariables } from './protocol.js';
import { sample } from './samples.js';
import { ignoredSettings } from './settings.js';
import { type Approval, approvalOf, userConfigPath } from './trust.js';

const KNOWN_FIELDS = `type command commandWindows command_windows timeout statusMessage async additionalContextLimit
  onFailure server tool input`.split(/\s+/);

/** In a linked work tree, Codex takes the hooks and the trust of the main checkout. */
function inMainCheckout(path: string, { root }: Scope): string {
  const top = repositoryOf(root);
  return top ? join(realPath(mainCheckout(top)), relative(top, path)) : path;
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
          message: `Codex skips ${count(entries.length, 'hook')} in ${displayPath(path)} silently (${events}): they are ${words}.`,
          fix: `Start \`codex\`${where}, type /hooks, review them, and ${state === 'disabled' ? 'turn them on' : 'press t to trust them all'}. hookctl never approves for you.`,
          file: path,
          line: line(first.path),
        },
      ];
    }),
  );
}

function untrustedFolder({ scope, sources: files }: ClientSetup, config: JsonObject): ClientFinding[] {
  const inProject = files.find((file) => file.scope === 'project' && hasGroupedHooks(file));
  const keys = Object.keys(isObject(config.projects) ? config.projects : {});
  const keyOf = (folder: string) =>
    (isWindows && keys.find((key) => ownForm(key).toLowerCase() === folder.toLowerCase())) || folder;
  const level = [...ancestors(scope.root), ...ancestors(inMainCheckout(scope.root, scope))]
    .map((folder) => valueAt(config, ['projects', keyOf(folder), 'trust_level']))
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

/** In a linked work tree Codex runs the main checkout's entries, which look for the work tree's own `run` script. */
function worktreesWithoutRun({ scope, governed }: ClientSetup): ClientFinding[] {
  const isDispatched = Object.values(governed?.chains ?? {}).some((steps) => steps.some(({ direct }) => !direct));
  if (scope.kind === 'user' || !isDispatched) return [];
  const lacking = linkedWorktrees(scope.root).filter((top) => !isFile(join(top, '.hookctl', 'run')));
  return lacking.map((worktree) => ({
    severity: 'warning',
    message: `The worktree ${displayPath(worktree)} has no .hookctl/run. Codex takes its entries from this checkout, so there the baseline's gates are off, and its scripts run in no order.`,
    fix: 'Commit .hookctl/, and merge that commit into the branch of the worktree.',
    file: codex.files(scope).hooks.path,
  }));
}

function hookSwitches({ sources }: ClientSetup): ClientFinding[] {
  // `codex_hooks` is the older name.
  const name = ['hooks', 'codex_hooks'].find((each) => decidingFile(sources, ['features', each])) ?? 'hooks';
  const path = ['features', name];
  const file = switchingFile(codex, sources, path);
  if (!file || !sources.some(hasGroupedHooks)) return [];
  return [switchedOff(codex, file, { path, setting: `"${name}" is false under [features]`, fix: 'Remove that line.' })];
}

export const codexDiagnostics: ClientDiagnostics = {
  sources: (scope) => settingsSources(codex, scope),
  misplacedFiles: (scope) => inConfigDirs(codex, scopesOf(scope), ['settings.json', 'config.json', 'hooks/hooks.json']),
  referrers: (scope) => inConfigDirs(codex, [scope], ['skills']),
  plugins: codexPlugins,
  protocol: codexProtocol,
  windows: {
    ownCommand: (fields) => fields.commandWindows ?? fields.command_windows,
    project: '$(git rev-parse --show-toplevel)',
    fix: 'Give the hook a "commandWindows", which in a baseline goes under "standalone". Or start it as in node hooks/a.mjs.',
  },
  history: codexHistory,
  timeoutUnitMs: 1000,
  knownFields: { handler: KNOWN_FIELDS },
  signsOfUse: ['config.toml', 'auth.json', 'sessions', 'version.json'],
  startsSession: (args) =>
    ['exec', 'e'].includes(args[0] ?? '') && !args.some((arg) => /hooks|^--ignore-user-config/.test(arg)),
  ignoredSettings,
  unsetVariables,
  setupChecks: {
    'hook-untrusted': missingTrust,
    'hooks-disabled': hookSwitches,
    'registration-missing': worktreesWithoutRun,
  },
  timeLimitSeconds: ({ event }) => MOST_SECONDS[event],
  sample,
};
