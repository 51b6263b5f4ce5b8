import { existsSync } from 'node:fs';
import { userScope } from '../../store/scope.js';
import { environment, variable } from '../../support/environment.js';
import { isSamePath } from '../../support/files.js';
import { valueAt } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { ancestors, homeFolder, isInside } from '../../support/paths.js';
import { peekJson } from '../common/peek.js';
import type { Stakes } from '../types/config.js';
import { claudeConfigDir } from './runtime.js';

/** The `.claude` of the project that the session or the command is in. */
function currentProjectFolder(): string | undefined {
  const start = variable('CLAUDE_PROJECT_DIR') ?? environment().cwd;
  const folders = start ? ancestors(start).filter((each) => !isInside(each, homeFolder())) : [];
  return folders.map((each) => join(each, '.claude')).find(existsSync);
}

export const claudeStakes: Stakes = {
  connections: [
    {
      name: 'the model provider',
      endpoints:
        /^env\.(ANTHROPIC_\w*(BASE_URL|RESOURCE)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))$/,
      credentials:
        /^(apiKeyHelper|(aws|gcp)AuthRefresh|awsCredentialExport|env\.(ANTHROPIC_\w*(KEY|TOKEN|HEADERS)|CLAUDE_CODE_OAUTH_TOKEN|AWS_BEARER_TOKEN_BEDROCK))$/,
      models: /^env\.(ANTHROPIC_\w*MODEL\w*|CLAUDE_CODE_SUBAGENT_MODEL)$/,
    },
    {
      name: 'AWS',
      endpoints: /^env\.(ANTHROPIC_(BEDROCK|AWS)_\w*BASE_URL|AWS_ENDPOINT_URL\w*)$/,
      credentials: /^env\.AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|PROFILE)$/,
    },
    {
      name: 'Google Cloud',
      endpoints: /^env\.(ANTHROPIC|GOOGLE)_VERTEX_BASE_URL$/,
      credentials: /^env\.GOOGLE_APPLICATION_CREDENTIALS$/,
    },
    {
      name: 'telemetry',
      endpoints: /^env\.OTEL_\w*ENDPOINT$/,
      credentials: /^(otelHeadersHelper|env\.OTEL_\w*(HEADERS|KEY))$/,
    },
  ],
  valuesBeside(file, scope) {
    const users = scope === 'user' ? file : join(claudeConfigDir(userScope()), 'settings.json');
    const folder = scope === 'user' ? currentProjectFolder() : dirname(file);
    const inProject = folder ? ['settings.json', 'settings.local.json'].map((name) => join(folder, name)) : [];
    const ranked = [users, ...inProject];
    const others = ranked
      .map((path, rank) => ({ file: path, value: peekJson(path), outranks: rank > ranked.indexOf(file) }))
      .filter((other) => !isSamePath(other.file, file));
    // A project with a provider of its own has no bearing on the user's.
    return scope === 'user' && others.some(({ value }) => valueAt(value, ['env', 'ANTHROPIC_BASE_URL'])) ? [] : others;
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
