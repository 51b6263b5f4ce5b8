// The keys whose wrong type makes Claude Code 2.1.358 discard a whole settings file. Each was tried with every JSON type
// against the client; it ignores a wrong type on the keys that are not listed.

import type { Json } from '../../support/json.js';

const words = (text: string) => text.trim().split(/\s+/);

export type ValueType = 'string' | 'boolean' | 'number' | 'array' | 'object';

export const STRICT_KEYS: Record<ValueType, string[]> = {
  string: words(`
    $schema advisorModel agent apiKeyHelper autoMemoryDirectory autoUpdatesChannel awsAuthRefresh
    awsCredentialExport claudeMd defaultShell disableAutoMode disableDeepLinkRegistration gcpAuthRefresh
    language minimumVersion model otelHeadersHelper outputStyle parentSettingsBehavior plansDirectory
    pluginTrustMessage prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion tui
    workflowSizeGuideline permissions.defaultMode`),
  boolean: words(`
    agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly allowManagedMcpServersOnly
    allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled
    autoScrollEnabled awaySummaryEnabled axScreenReader channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSideloadFlags
    disableSkillShellExecution disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers
    enableArtifact enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
    forceRemoteSettingsRefresh includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled
    prefersReducedMotion remoteControlAtStartup respectGitignore respondToBashCommands
    showClearContextOnPlanAccept showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt
    skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalProgressBarEnabled
    useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled
    wslInheritsWindowsSettings`),
  number: words('cleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction skillListingMaxDescChars'),
  array: words(`
    allowedChannelPlugins allowedHttpHookUrls availableModels blockedMarketplaces claudeMdExcludes
    companyAnnouncements fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces sshConfigs
    strictKnownMarketplaces permissions.allow permissions.ask permissions.deny`),
  object: words(`
    attribution autoMode enabledPlugins env fileSuggestion modelOverrides permissions pluginConfigs sandbox
    skillOverrides spinnerVerbs statusLine voice worktree`),
};

export const PERMISSION_MODES = words('default manual acceptEdits plan auto dontAsk bypassPermissions delegate');

const NULLABLE = words(`
  allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly blockedMarketplaces channelsEnabled
  disableAgentView disableArtifact disableAutoMode disableBundledSkills disableClaudeAiConnectors
  disableDeepLinkRegistration disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWorkflows
  enableAllProjectMcpServers enableArtifact enforceAvailableModels fastModePerSessionOptIn fileCheckpointingEnabled
  remoteControlAtStartup skipDangerousModePermissionPrompt skipWebFetchPreflight strictKnownMarketplaces
  useAutoModeDuringPlan`);

/** The values of another type with which the client still loads the file. */
export const TOLERATED: Readonly<Record<string, readonly Json[]>> = {
  ...Object.fromEntries(NULLABLE.map((key) => [key, [null]])),
  attribution: [true, false],
  disableDeepLinkRegistration: [null, false],
};
