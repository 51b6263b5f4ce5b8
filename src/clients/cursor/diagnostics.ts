import { scopesOf } from '../../store/scope.js';
import { inConfigDirs } from '../common/setup.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import { cursor } from './config.js';
import { KNOWN_FIELDS } from './faults.js';
import { cursorProtocol } from './protocol.js';
import { sample } from './samples.js';

export const cursorDiagnostics: ClientDiagnostics = {
  sources: (scope) => scopesOf(scope).map((each) => ({ ...cursor.files(each).hooks, scope: each.kind })),
  misplacedFiles: (scope) =>
    inConfigDirs(cursor, scopesOf(scope), ['hooks/hooks.json', 'settings.json', 'hooks.jsonc']),
  referrers: (scope) => inConfigDirs(cursor, [scope], ['rules', 'skills', 'commands', 'agents']),
  protocol: cursorProtocol,
  windows: { fix: 'Name the interpreter and a path from the project, as in node .cursor/hooks/a.mjs.' },
  timeoutUnitMs: 1000,
  failClosedField: 'failClosed',
  knownFields: { handler: KNOWN_FIELDS },
  signsOfUse: ['cli-config.json', 'projects', 'extensions'],
  startsSession: (args) => args.some((arg) => arg === '-p' || arg === '--print'),
  ignoredSettings: () => [],
  setupChecks: {},
  sample,
};
