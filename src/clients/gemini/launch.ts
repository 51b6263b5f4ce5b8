import { sep } from 'node:path';
import type { ClientLaunch } from '../common/launch.js';

export const geminiLaunch: ClientLaunch = {
  plugin: ({ root, project }) => ({
    variables: {},
    inCommand: { extensionPath: root, workspacePath: project, '/': sep, pathSeparator: sep },
  }),
};
