import { dirname } from '../../support/path.js';
import type { ClientConfig } from '../types/config.js';

type Defaulted = 'program' | 'projectOf' | 'reloads' | 'companions';
type ClientSpec = Omit<ClientConfig, Defaulted | 'configDir'> & Partial<Pick<ClientConfig, Defaulted>>;

/** Completes an adapter's config with what most clients have in common. */
export const defineClient = (spec: ClientSpec): ClientConfig => ({
  program: spec.id,
  configDir: (scope) => dirname(spec.files(scope).settings.path),
  projectOf: (file) => dirname(dirname(file)),
  reloads: () => false,
  companions: () => ({}),
  ...spec,
});
