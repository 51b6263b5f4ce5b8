import { join } from 'node:path';
import { scopesOf, userScope } from '../../store/scope.js';
import { variable } from '../../support/environment.js';
import { toList, valueAt } from '../../support/json.js';
import { isInside } from '../../support/paths.js';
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
import { geminiConfigDir } from './entries.js';
import { installedExtensions, publishedExtensions } from './extensions.js';
import { filledPlaceholders, unfilledPlaceholder } from './placeholders.js';
import { hooksOffBySystem } from './policy.js';
import { geminiProtocol, unsetVariable } from './protocol.js';
import { sample } from './samples.js';
import { ignoredSettings } from './settings.js';

const FIELDS: KnownFields = {
  title: 'Gemini CLI',
  handler: ['type', 'command', 'timeout', 'env'],
  group: ['sequential'],
  timeoutUnit: 'milliseconds',
};

const hasHooks = ({ value = {} }: ParsedFile) => groupedHooks.read(value).length > 0;

function hookSwitches({ sources }: ClientSetup): HookSwitch[] {
  if (!sources.some(hasHooks)) return [];
  const enabled = ['hooksConfig', 'enabled'];
  const off = decider(sources, enabled);
  if (off && valueAt(off.value, enabled) === false) {
    const setting = '"hooksConfig.enabled" is false';
    return [{ setting, stops: 'hooks', fix: 'Remove the key.', file: off.path, line: off.line(enabled) }];
  }
  const disabled = ['hooksConfig', 'disabled'];
  return sources.flatMap(({ value, path, line }) =>
    toList(valueAt(value, disabled))
      .filter((name) => String(name).startsWith('hookctl-'))
      .map(
        (name): HookSwitch => ({
          setting: `"hooksConfig.disabled" names ${name}`,
          stops: 'entry',
          fix: `In Gemini CLI, type: /hooks enable ${name}`,
          file: path,
          line: line(disabled),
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
  const inProject = setup.sources.find((source) => source.scope === 'project' && hasHooks(source));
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
  sources: (scope, reader) => [
    ...installedExtensions(scope, reader),
    ...scopesOf(scope).map(
      (each): HookSource => ({ path: join(geminiConfigDir(each), 'settings.json'), format: 'jsonc', scope: each.kind }),
    ),
  ],
  published: publishedExtensions,
  pluginVariables: ['extensionPath'],
  misplacedFiles: (scope) =>
    scopesOf(scope).flatMap((each) =>
      ['hooks.json', 'hooks/hooks.json', 'settings.local.json'].map((name) => join(geminiConfigDir(each), name)),
    ),
  referrers: (scope) => ['skills', 'commands'].map((name) => join(geminiConfigDir(scope), name)),
  timeoutUnitMs: 1,
  protocol: geminiProtocol,
  startsSession: (args) => args.some((arg) => arg === '-p' || arg === '--prompt'),
  ignoredSettings,

  misplacedInPlugin: ['hooks.json', 'settings.json', 'gemini-extension.json'],
  hookSwitches,
  policyBlock: (setup, target) => (target === 'hooks' ? hooksOffBySystem(setup) : undefined),
  missingTrust,
  signsOfUse: ['trustedFolders.json', 'projects.json', 'installation_id', 'tmp'],
  ignoredFields: (handler) => unknownFields(handler, FIELDS),
  unsetVariable,
  filledPlaceholders,
  unfilledPlaceholder,

  sample,
};
