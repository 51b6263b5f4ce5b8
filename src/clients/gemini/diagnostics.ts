import { scopesOf, userScope } from '../../store/scope.js';
import { variable } from '../../support/environment.js';
import { toList, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import {
  hasGroupedHooks,
  inConfigDirs,
  ONE_ENTRY,
  settingsSources,
  switchedOff,
  switchingFile,
} from '../common/setup.js';
import type { ClientDiagnostics, ClientFinding, ClientSetup } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';
import { gemini } from './config.js';
import { geminiConfigDir } from './entries.js';
import { geminiExtensions, installedExtensions } from './extensions.js';
import { geminiHistory } from './history.js';
import { filledPlaceholders, unfilledPlaceholder } from './placeholders.js';
import { hooksOffBySystem } from './policy.js';
import { geminiProtocol, unsetVariables } from './protocol.js';
import { sample } from './samples.js';
import { ignoredSettings } from './settings.js';

function hookSwitches({ sources }: ClientSetup): ClientFinding[] {
  if (!sources.some(hasGroupedHooks)) return [];
  const off = switchingFile(gemini, sources);
  if (off) return [switchedOff(gemini, off, { ...gemini.offSwitch, setting: '"hooksConfig.enabled" is false' })];
  const path = ['hooksConfig', 'disabled'];
  return sources.flatMap((file) =>
    toList(valueAt(file.value, path))
      .filter((name) => String(name).startsWith('hookctl-'))
      .map((name) =>
        switchedOff(gemini, file, {
          path,
          setting: `"hooksConfig.disabled" names ${name}`,
          runs: ONE_ENTRY,
          fix: `In Gemini CLI, type: /hooks enable ${name}`,
        }),
      ),
  );
}

/** The rule for the deepest folder decides. */
function isTrusted(setup: ClientSetup): boolean {
  const key = ['security', 'folderTrust', 'enabled'];
  if (
    variable('GEMINI_CLI_TRUST_WORKSPACE') === 'true' ||
    valueAt(setup.sources.find(isSettingsFile)?.value, key) === false
  )
    return true;
  const path = variable('GEMINI_CLI_TRUSTED_FOLDERS_PATH') || join(geminiConfigDir(userScope()), 'trustedFolders.json');
  const [rule] = Object.entries(setup.reader.load({ path, format: 'jsonc' }).value ?? {})
    .filter(([folder, level]) => isInside(level === 'TRUST_PARENT' ? join(folder, '..') : folder, setup.scope.root))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}

function missingTrust(setup: ClientSetup): ClientFinding[] {
  const inProject = setup.sources.find((source) => source.scope === 'project' && hasGroupedHooks(source));
  if (!inProject || isTrusted(setup)) return [];
  return [
    {
      severity: 'error',
      message: "Gemini CLI does not trust this folder, so it runs no hook here, not even the user's.",
      fix: `Start \`gemini\` in ${setup.scope.root} and choose "Trust folder", or type /permissions there.`,
      file: inProject.path,
    },
  ];
}

export const geminiDiagnostics: ClientDiagnostics = {
  sources: (scope, reader) => [...installedExtensions(scope, reader), ...settingsSources(gemini, scope)],
  misplacedFiles: (scope) =>
    inConfigDirs(gemini, scopesOf(scope), ['hooks.json', 'hooks/hooks.json', 'settings.local.json']),
  referrers: (scope) => inConfigDirs(gemini, [scope], ['skills', 'commands']),
  plugins: geminiExtensions,
  protocol: geminiProtocol,
  windows: {
    // The client puts quotes around a variable's value, and in PowerShell a path ends with those.
    filled: /\$\{(extensionPath|workspacePath)\}|\$(GEMINI_CWD|(GEMINI|CLAUDE)_PROJECT_DIR)(?=\s|$)/g,
    fix: 'Name the interpreter and a path from the project, as in node hooks/a.mjs.',
  },
  history: geminiHistory,
  timeoutUnitMs: 1,
  knownFields: { handler: ['type', 'command', 'timeout', 'env'], group: ['sequential'] },
  signsOfUse: ['trustedFolders.json', 'projects.json', 'installation_id', 'tmp'],
  startsSession: (args) => args.some((arg) => arg === '-p' || arg === '--prompt'),
  ignoredSettings,
  unsetVariables,
  setupChecks: { 'hook-untrusted': missingTrust, 'hooks-disabled': hookSwitches },
  hookChecks: { 'variable-unset': unfilledPlaceholder },
  policyBlock: (setup, target) => (target === 'hooks' ? hooksOffBySystem(setup) : undefined),
  filledPlaceholders,
  sample,
};
