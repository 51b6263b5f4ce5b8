import type { OptionsSync, PublicExplorerSync } from 'cosmiconfig';

// The package leaves this class out of its own declarations. Its version is fixed, and it is bundled.
declare module 'cosmiconfig/dist/ExplorerSync.js' {
  export const ExplorerSync: new (options: Partial<OptionsSync> & { moduleName: string }) => PublicExplorerSync;
}
