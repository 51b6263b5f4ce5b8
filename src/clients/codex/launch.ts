import type { ClientLaunch } from '../common/launch.js';

export const codexLaunch: ClientLaunch = {
  plugin: ({ root, data }) => ({
    variables: { PLUGIN_ROOT: root, PLUGIN_DATA: data, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data },
  }),
};
