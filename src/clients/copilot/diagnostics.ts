import type { Scope } from '../../model/plan.js';
import { scopesOf, userScope } from '../../store/scope.js';
import { formatDotted } from '../../support/dotted.js';
import { variable } from '../../support/environment.js';
import { realPath } from '../../support/files.js';
import { toList } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { repositoryOf } from '../../support/repository.js';
import { ONE_ENTRY, switchedOff } from '../common/setup.js';
import type { ClientDiagnostics, ClientFinding, ClientSetup } from '../types/diagnostics.js';
import type { HookSource, ParsedFile } from '../types/sources.js';
import { copilot } from './config.js';
import { copilotFaults } from './faults.js';
import { hooksFolder, hostSettings, ownHookFile } from './guest.js';
import { copilotHistory } from './history.js';
import { copilotHooks } from './hook-file.js';
import { jsonFilesIn } from './hook-folder.js';
import { copilotProtocol } from './protocol.js';
import { TITLE } from './reply.js';
import { aliasPayload, sample } from './samples.js';
import { ignoredSettings } from './settings.js';
import { copilotOnWindows } from './windows.js';

type File = ParsedFile & { path: string };

/** Copilot creates these in its user folder when it first runs. */
const SIGNS_OF_USE = ['config.json', 'session-state'];
const TRUST_VARIABLES = ['COPILOT_ALLOW_ALL', 'GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS'];
/** With those that only VS Code reads, and the baseline's `camelCase`. */
const KNOWN_FIELDS =
  'type matcher command bash powershell exec args cwd env timeout timeoutSec url headers allowedEnvVars prompt windows linux osx camelCase'.split(
    ' ',
  );
const SWITCH = 'disableAllHooks';

const hasHooks = ({ value = {} }: ParsedFile) => copilotHooks.read(value).length > 0;
const inProject = ({ sources }: ClientSetup) => sources.filter(({ scope }) => scope === 'project');

const isBelowTop = ({ kind, root }: Scope) => kind === 'project' && (repositoryOf(root) ?? root) !== root;

function isInUse(setup: ClientSetup): boolean {
  const names = setup.reader.list(copilot.configDir(userScope()));
  const isUsedHere = setup.governed !== undefined || inProject(setup).some(({ value }) => value);
  return isUsedHere || names.some((name) => SIGNS_OF_USE.includes(name));
}

/** Claude Code's files that Copilot reads too. Empty when Copilot is not in use. */
function hostFiles(setup: ClientSetup): File[] {
  const paths = setup.scope.kind === 'project' && !isBelowTop(setup.scope) ? hostSettings(setup.scope.root) : [];
  const files = paths.map((path) => ({ path, ...setup.reader.load({ path, format: 'json' }) }));
  return files.some(({ value }) => value) && isInUse(setup) ? files : [];
}

function filesWithBom(setup: ClientSetup, files: readonly File[]): ClientFinding[] {
  return files
    .filter(({ path }) => setup.reader.text(path)?.startsWith('\ufeff'))
    .map(({ path }) => ({
      severity: 'error',
      message: `${displayPath(path)} starts with a byte order mark, so ${TITLE} discards the whole file.`,
      fix: 'Save it as UTF-8 without the mark.',
      file: path,
      line: 1,
    }));
}

function discardedFiles(setup: ClientSetup): ClientFinding[] {
  const ofHost = hostFiles(setup).filter(hasHooks);
  const [severity, cost, otherwise] = setup.governed
    ? (['warning', "Only the baseline's hooks still run there", ''] as const)
    : ([
        'error',
        'None of its hooks runs there',
        ' Or name "copilot" under "clients" in a baseline, which gives it entries of its own.',
      ] as const);
  const overEntries = ofHost.flatMap(({ value = {}, path: file, line }) =>
    copilotFaults(value, file)
      .filter(({ loses }) => loses === 'file')
      .map(({ path, message, fix }) => ({
        severity,
        message: `At ${formatDotted(path)}, ${message}. ${TITLE} reads ${displayPath(file)} too, and discards the whole file. ${cost}.`,
        fix: fix + otherwise,
        file,
        line: line(path),
      })),
  );
  return [...filesWithBom(setup, ofHost), ...overEntries];
}

function hookSwitches(setup: ClientSetup): ClientFinding[] {
  if (!setup.governed && !setup.sources.some(hasHooks)) return [];
  const ownFiles = scopesOf(setup.scope).map(ownHookFile);
  const isInHooksFolder = (path: string) => scopesOf(setup.scope).some((each) => isInside(hooksFolder(each), path));
  // In a hook file the key turns off that file alone, which is how people disable their hooks for a while.
  return [...setup.sources, ...hostFiles(setup)]
    .filter(({ value, path }) => value?.[SWITCH] === true && (ownFiles.includes(path) || !isInHooksFolder(path)))
    .map((file) =>
      switchedOff(copilot, file, {
        path: [SWITCH],
        setting: `"${SWITCH}" is true`,
        runs: ownFiles.includes(file.path) ? ONE_ENTRY : undefined,
      }),
    );
}

function isTrusted({ reader, scope }: ClientSetup): boolean {
  if (TRUST_VARIABLES.some((name) => variable(name) === 'true')) return true;
  const { value } = reader.load({ path: join(copilot.configDir(userScope()), 'config.json'), format: 'jwcc' });
  return toList(value?.trustedFolders).some(
    (folder) => typeof folder === 'string' && isInside(realPath(folder), realPath(scope.root)),
  );
}

function missingTrust(setup: ClientSetup): ClientFinding[] {
  const own = inProject(setup).find(hasHooks);
  const file = own ?? hostFiles(setup).find(hasHooks);
  if (!file || isTrusted(setup)) return [];
  return [
    {
      // Claude Code's hooks are affected only for someone who starts Copilot here.
      severity: own ? 'error' : 'info',
      message: `${TITLE} does not trust this folder, so it skips the project's hooks. A headless run does not say so.`,
      fix: `Start \`copilot\` in ${setup.scope.root} and have it remember the folder, or pass --trust-folder.`,
      file: file.path,
    },
  ];
}

function hooksBelowTop(setup: ClientSetup): ClientFinding[] {
  const file = inProject(setup).find(hasHooks);
  if (!file || !isBelowTop(setup.scope)) return [];
  return [
    {
      severity: 'error',
      message: `${TITLE} takes hooks only from the top of the repository, so none of this folder's runs there.`,
      fix: `Move them to ${repositoryOf(setup.scope.root)}. A baseline there can extend one in this folder.`,
      file: file.path,
    },
  ];
}

function misplacedFiles(scope: Scope): string[] {
  const besideFolders = scopesOf(scope).flatMap((each) => [dirname(hooksFolder(each)), copilot.configDir(each)]);
  const likeUsers = scope.kind === 'project' ? ['hooks.json', 'hooks/hooks.json', 'settings.json'] : [];
  return [
    ...new Set(besideFolders.map((folder) => join(folder, 'hooks.json'))),
    ...likeUsers.map((name) => join(scope.root, '.copilot', name)),
  ];
}

export const copilotDiagnostics: ClientDiagnostics = {
  sources: (scope, reader) =>
    scopesOf(scope).flatMap((each): HookSource[] => {
      const { settings, overrides } = copilot.files(each);
      const paths = new Set([ownHookFile(each), ...jsonFilesIn(hooksFolder(each), (folder) => reader.list(folder))]);
      const files = [...[...paths].map((path) => ({ path, format: 'json' as const })), settings, overrides];
      return files.flatMap((file) => (file ? { ...file, scope: each.kind, refusesBom: file.format === 'json' } : []));
    }),
  misplacedFiles,
  referrers: (scope) => ['skills', 'agents'].map((name) => join(dirname(hooksFolder(scope)), name)),
  protocol: copilotProtocol,
  windows: copilotOnWindows,
  history: copilotHistory,
  timeoutUnitMs: 1000,
  knownFields: { handler: KNOWN_FIELDS },
  signsOfUse: SIGNS_OF_USE,
  startsSession: (args) => args.some((arg) => arg === '-p' || arg === '--prompt'),
  ignoredSettings,
  setupChecks: {
    'file-discarded': discardedFiles,
    'hook-untrusted': missingTrust,
    'hooks-disabled': hookSwitches,
    'registration-missing': hooksBelowTop,
  },
  needsProjectRoot: (setup) => !repositoryOf(setup.scope.root) && inProject(setup).some(hasHooks),
  sample,
  aliasPayload,
};
