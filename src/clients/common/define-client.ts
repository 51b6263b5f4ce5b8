import type { Registration } from '../../model/registration.js';
import { dirname } from '../../support/path.js';
import type { ClientConfig } from '../types/config.js';
import { hasPowerShellPart, withoutPowerShellPart } from './powershell-part.js';
import { SHARED_FOLDER, usualSkill } from './skill.js';

type Defaulted = 'program' | 'projectOf' | 'reloads' | 'companions' | 'offSwitch';
type ClientSpec = Omit<ClientConfig, Defaulted | 'configDir'> & Partial<Pick<ClientConfig, Defaulted>>;

/** An entry with a part for PowerShell is imported as the command that it was made from, where that can be told. */
function asInBaseline({ normalEntry }: ClientSpec, entry: Registration): Registration {
  if (!hasPowerShellPart(entry.handler)) return entry;
  const command = String(normalEntry(entry).handler.command);
  return command.includes('$') ? entry : { ...entry, handler: { ...withoutPowerShellPart(entry.handler), command } };
}

/** Completes an adapter's config with what most clients have in common. */
export const defineClient = (spec: ClientSpec): ClientConfig => ({
  program: spec.id,
  configDir: (scope) => dirname(spec.files(scope).settings.path),
  projectOf: (file) => dirname(dirname(file)),
  reloads: () => false,
  // No key is at this path.
  offSwitch: { path: [], value: false },
  companions: (scope) => usualSkill(scope, dirname(spec.files(scope).settings.path)),
  companionFolders: [SHARED_FOLDER],
  ...spec,
  importEntry: (entry, origin) => spec.importEntry(asInBaseline(spec, entry), origin),
});
