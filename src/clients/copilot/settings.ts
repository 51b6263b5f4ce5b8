// What outranks a key of Copilot CLI's settings, and the keys that it does not take from a project.

import type { JsonObject } from '../../support/json.js';
import { TO_USER } from '../common/ignored-settings.js';
import type { Rival } from '../types/config.js';
import type { IgnoredSetting, SettingsLevel } from '../types/diagnostics.js';

export const copilotRivals: Rival[] = [
  { pin: 'colorMode', key: 'theme' },
  { pin: 'model', variable: 'COPILOT_MODEL' },
  { pin: 'autoTier', variable: 'COPILOT_AUTO_TIER' },
  {
    pin: 'autoUpdate',
    variable: 'COPILOT_AUTO_UPDATE',
    beats: (value, pinned) => value === 'false' && pinned === true,
  },
];

/** All the keys that Copilot reads from a project. `copilot config --repo` lists them when it refuses another key. */
const PROJECT_KEYS = `agentDirectories autoTier companyAnnouncements contextTier deniedUrls disableAllHooks
  disabledMcpServers disabledSkills effortLevel enabledPlugins extraKnownMarketplaces hookDirectories hooks
  includeCoAuthoredBy instructionDirectories mergeStrategy model modelProviderId respectGitignore
  skillDirectories`.split(/\s+/);

/** These keys are annotations for an editor or a reader. */
const isAnnotation = (key: string) => /^([$_/]|version$)/.test(key);

export function ignoredSettings(value: JsonObject, level: SettingsLevel): IgnoredSetting[] {
  const keys = level === 'user' ? [] : Object.keys(value);
  return keys
    .filter((key) => !PROJECT_KEYS.includes(key) && !isAnnotation(key))
    .map((key) => ({ path: [key], fix: TO_USER }));
}
