// Plugins, skills and a user's baseline, for the tests of hooks from several sources.
import { hooksOf } from './sandbox.js';

export const USER_BASELINE = '~/.config/hookctl/baseline.yaml';
export const MODULE = '.claude/skills/hookctl-project/hooks/register.js';

/** A plugin's files. In a skills folder it loads by itself. */
export const pluginFiles = (name, events, folder = `~/.claude/skills/${name}`) => ({
  [`${folder}/.claude-plugin/plugin.json`]: { name },
  [`${folder}/hooks/hooks.json`]: hooksOf(events),
});

/** Installs or updates a plugin as the client does from a marketplace: each version gets a folder of its own. */
export function installPlugin(box, name, version, events, files = {}) {
  const folder = `~/.claude/plugins/cache/shop/${name}/${version}`;
  const copy = { scope: 'user', installPath: box.path(folder), version };
  return box.write({
    ...pluginFiles(name, events, folder),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text])),
    '~/.claude/plugins/installed_plugins.json': { version: 2, plugins: { [`${name}@shop`]: [copy] } },
    '~/.claude/settings.json': { enabledPlugins: { [`${name}@shop`]: true } },
  });
}

/** A skill's or an agent's Markdown, with one hook in its front matter. */
export const withHook = (name, event, command) => `---
name: ${name}
description: Use when: a test asks for it
hooks:
  ${event}:
    - hooks:
        - type: command
          command: ${JSON.stringify(command)}
---
Do as ${name} says.
`;

export function applyUser(box, baseline) {
  box.write({ [USER_BASELINE]: baseline }).must('apply', '--user');
  return box;
}
