// The hook files of the agents that hookctl has no adapter for.

import type { Scope } from '../../model/plan.js';
import { join } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import type { Disk } from '../disk.js';

/**
 * Paths from the project's root, or after `~/` from the home folder. One that ends in a slash is a folder of hooks. In a
 * file, and in the files that `*` stands for, only a key named like hooks counts.
 */
const PLACES: Readonly<Record<string, readonly string[]>> = {
  'Amazon Q': ['.amazonq/cli-agents/*', '~/.aws/amazonq/cli-agents/*'],
  Amp: ['.amp/plugins/', '~/.config/amp/plugins/'],
  Antigravity: ['.agents/hooks.json'],
  Augment: ['.augment/settings.json', '.augment/settings.local.json', '~/.augment/settings.json'],
  Cline: ['.clinerules/hooks/', '.cline/hooks/', '~/Documents/Cline/Hooks/', '~/.cline/hooks/'],
  CodeBuddy: ['.codebuddy/settings.json', '.codebuddy/settings.local.json', '~/.codebuddy/settings.json'],
  Devin: ['.devin/hooks.json', '.devin/hooks.v1.json', '~/.config/devin/config.json'],
  'Factory Droid': [
    '.factory/hooks.json',
    '.factory/hooks/hooks.json',
    '.factory/settings.json',
    '.factory/settings.local.json',
    '~/.factory/hooks.json',
    '~/.factory/settings.json',
  ],
  Kiro: ['.kiro/hooks/', '.kiro/agents/*', '~/.kiro/hooks/', '~/.kiro/agents/*'],
  OpenCode: ['.opencode/plugin/', '.opencode/plugins/', '~/.config/opencode/plugin/', '~/.config/opencode/plugins/'],
  OpenHands: ['.openhands/hooks.json'],
  Qoder: ['.qoder/settings.json', '.qoder/settings.local.json', '~/.qoder/settings.json'],
  'Qwen Code': ['.qwen/settings.json', '~/.qwen/settings.json'],
  Windsurf: ['.windsurf/hooks.json', '~/.codeium/windsurf/hooks.json'],
};

const HAS_HOOKS = /"hooks"\s*:\s*[{[]\s*[^\s}\]]/;
const HAS_COMMAND = /"(command|bash|powershell|prompt)"\s*:/;
const NO_HOOK = /^\.|\.(md|txt|example|sample|disabled)$/i;

function filesAt(root: string, place: string, disk: Disk): string[] {
  const path = join(root, place.replace(/^~\/|\/\*?$/g, ''));
  const inFolder = () => disk.list(path).flatMap((name) => (NO_HOOK.test(name) ? [] : join(path, name)));
  if (place.endsWith('/')) return inFolder();
  const sign = /hooks[.\w]*\.json$/.test(place) ? HAS_COMMAND : HAS_HOOKS;
  return (place.endsWith('*') ? inFolder() : [path]).filter(
    (file) => disk.isFile(file) && sign.test(disk.text(file) ?? ''),
  );
}

export function otherAgentsFiles(scope: Scope, disk: Disk): { agent: string; files: string[] }[] {
  const isInScope = (place: string) => place.startsWith('~/') === (scope.kind === 'user');
  const root = scope.kind === 'user' ? homeFolder() : scope.root;
  return Object.entries(PLACES)
    .map(([agent, places]) => ({
      agent,
      files: places.filter(isInScope).flatMap((place) => filesAt(root, place, disk)),
    }))
    .filter(({ files }) => files.length > 0);
}
