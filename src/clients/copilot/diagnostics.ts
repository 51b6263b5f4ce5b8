import { scopesOf } from '../../store/scope.js';
import type { ClientDiagnostics, HookSource } from '../types/diagnostics.js';
import { copilot, jsonFilesIn } from './config.js';
import { hooksFolder, ownHookFile } from './guest.js';
import { sample } from './samples.js';

export const copilotDiagnostics: ClientDiagnostics = {
  sources: (scope, reader) =>
    scopesOf(scope).flatMap((each): HookSource[] => {
      const { settings, overrides } = copilot.files(each);
      const paths = new Set([ownHookFile(each), ...jsonFilesIn(hooksFolder(each), (folder) => reader.list(folder))]);
      const files = [...[...paths].map((path) => ({ path, format: 'json' as const })), settings, overrides];
      return files.flatMap((file) => (file ? { ...file, scope: each.kind } : []));
    }),
  misplacedFiles: () => [],
  referrers: () => [],
  timeoutUnitMs: 1000,
  sample,
};
