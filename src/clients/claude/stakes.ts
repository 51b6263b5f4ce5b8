import { dirname, join } from 'node:path';
import { userScope } from '../../store/scope.js';
import { peekJson } from '../common/peek.js';
import type { Stakes } from '../types/config.js';
import { claudeConfigDir } from './runtime.js';

export const claudeStakes: Stakes = {
  connections: [
    {
      name: 'the model provider',
      endpoints:
        /^env\.(ANTHROPIC_\w*(BASE_URL|RESOURCE)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))$/,
      credentials:
        /^(apiKeyHelper|(aws|gcp)AuthRefresh|awsCredentialExport|env\.(ANTHROPIC_\w*(KEY|TOKEN|HEADERS)|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN_BEDROCK))$/,
    },
    {
      name: 'telemetry',
      endpoints: /^env\.OTEL_\w*ENDPOINT$/,
      credentials: /^(otelHeadersHelper|env\.OTEL_\w*(HEADERS|KEY))$/,
    },
  ],
  valuesBeside(file, scope) {
    const inProject = ['settings.json', 'settings.local.json'].map((name) => join(dirname(file), name));
    const files = scope === 'user' ? [] : [...inProject, join(claudeConfigDir(userScope()), 'settings.json')];
    return files.filter((path) => path !== file).map(peekJson);
  },
  grants: [
    'permissions.allow',
    'permissions.additionalDirectories',
    'enabledMcpjsonServers',
    'sandbox.excludedCommands',
    'sandbox.network.allowedDomains',
    'sandbox.filesystem.allowRead',
    'sandbox.filesystem.allowWrite',
  ],
  bans: [
    'permissions.deny',
    'permissions.ask',
    'disabledMcpjsonServers',
    'sandbox.network.deniedDomains',
    'sandbox.filesystem.denyRead',
    'sandbox.filesystem.denyWrite',
  ],
  strictness: {
    'permissions.defaultMode': ['plan', 'dontAsk', ['default', null], 'acceptEdits', 'auto', 'bypassPermissions'],
    'permissions.disableBypassPermissionsMode': ['disable', null],
    'sandbox.enabled': [true, [false, null]],
    'sandbox.allowUnsandboxedCommands': [false, [true, null]],
    enableAllProjectMcpServers: [[false, null], true],
    disableAllHooks: [[false, null], true],
  },
  plugins: ['enabledPlugins', 'extraKnownMarketplaces'],
  commands: ['statusLine', 'subagentStatusLine', 'fileSuggestion'],
};
