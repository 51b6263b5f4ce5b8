// The keys that Claude Code takes only from some of its files.

import { isObject, type JsonObject, valueAt } from '../../support/json.js';
import { ignoredAmong, TO_USER } from '../common/ignored-settings.js';
import type { IgnoredSetting, SettingsLevel } from '../types/diagnostics.js';

const MANAGED = `allowAllClaudeAiMcps allowedChannelPlugins allowedMarketplaces allowedProviders allowManagedHooksOnly
  allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin attributionProjectPolicy
  availableModelsMatch blockedMarketplaces browserExternalPageTools channelsEnabled claudeMd deniedModels
  desktopMcpServersListScope disableBrowserExternalNavigation disableCommandPluginSources disableMobileSimulatorTools
  disableSideloadFlags disableWindowsBashCommandSplit downloadsMirrorUrl forceRemoteSettingsRefresh gatewayInternalNetworks
  inferenceIdpOidc managedSourcesBehavior modelPricing parentSettingsBehavior pluginRedirects pluginSuggestionMarketplaces
  pluginTrustMessage policyHelper requiredMaximumVersion requiredMinimumVersion sandbox.bwrapPath sandbox.socatPath
  sandbox.filesystem.allowManagedReadPathsOnly sandbox.network.allowManagedDomainsOnly sshHostAllowlist
  strictKnownMarketplaces strictPluginOnlyCustomization wslInheritsWindowsSettings`;

const GLOBAL = 'autoConnectIde autoInstallIdeExtension diffTool externalEditorContext permissionExplainerEnabled';

const USER = `appendPlugins askUserQuestionTimeout autoMode dialogExpiry footerLinksRegexes forceLoginGatewayUrl
  permissions.denyInsteadOfPrompting pluginConfigs prependPlugins processWrapper sandbox.allowAppleEvents
  sandbox.allowNewRepositories sandbox.credentials.allowPlaintextInject sandbox.credentials.awsPairs
  sandbox.credentials.preset sandbox.credentials.sigv4 sandbox.filesystem.disabled sandbox.network.strictAllowlist
  sandbox.ripgrep skipAutoPermissionPrompt spellcheck sshConfigs vimInsertModeRemaps env.CLAUDE_CODE_PLUGIN_CACHE_DIR
  env.CLAUDE_CODE_PLUGIN_SEED_DIR env.CLAUDE_CODE_PROCESS_WRAPPER env.CLAUDE_CODE_SYNC_PLUGINS env.CLAUDE_CODE_SYNC_SKILLS`;

const USER_OR_LOCAL = 'skipDangerousModePermissionPrompt syncClaudeAiPlugins syncClaudeAiSkills useAutoModeDuringPlan';

/** A project may set these keys, but not to these values. */
const USER_VALUES = [
  ['permissions.defaultMode', 'auto'],
  ['permissions.defaultMode', 'bypassPermissions'],
  ['enableArtifact', true],
  ['sandbox.allowNestedUserNamespaces', true],
] as const;

function inProject(value: JsonObject, level: SettingsLevel): IgnoredSetting[] {
  return [
    ...ignoredAmong(value, level === 'project' ? `${USER} ${USER_OR_LOCAL}` : USER, TO_USER),
    ...USER_VALUES.filter(([key, refused]) => valueAt(value, key.split('.')) === refused).map(([key, refused]) => ({
      path: key.split('.'),
      when: `when it is ${JSON.stringify(refused)}`,
      fix: TO_USER,
    })),
  ];
}

/** If any model has an effort level of its own, the user already knows where levels belong. */
function olderEffort({ effortLevel, modelSettings }: JsonObject): IgnoredSetting[] {
  const models = Object.values(isObject(modelSettings) ? modelSettings : {});
  if (effortLevel === undefined || models.some((model) => valueAt(model, ['effortLevel']))) return [];
  return [
    {
      path: ['effortLevel'],
      when: 'for Opus 5.5 and later models',
      isPartial: true,
      fix: 'Set "modelSettings.MODEL.effortLevel" too, as /effort does.',
    },
  ];
}

export function ignoredSettings(value: JsonObject, level: SettingsLevel): IgnoredSetting[] {
  return [
    ...ignoredAmong(value, MANAGED, "Remove it. It works only in an organisation's managed settings."),
    ...ignoredAmong(value, GLOBAL, 'Remove it, and choose it in /config, which saves it in ~/.claude.json.'),
    ...ignoredAmong(value, 'mcpServers', "Move the servers to the project's .mcp.json, or to ~/.claude.json."),
    ...(level === 'user' ? olderEffort(value) : inProject(value, level)),
  ];
}
