import { cosmiconfigSync, defaultLoadersSync, type Loader, type OptionsSync } from 'cosmiconfig';
import { bundleFolder } from '../support/package.js';
import { nativeForm } from '../support/path.js';
import { asIfIn } from '../support/system.js';

interface ExplorerOptions extends Partial<Pick<OptionsSync, 'searchPlaces' | 'stopDir'>> {
  /** The loader gets every file, whatever its extension, so none is ever run as code. */
  loader: Loader;
}

/**
 * A cosmiconfig explorer. cosmiconfig first looks for settings of its own in the working folder, and would run a project's
 * `.config/config.cjs`. No option turns that off, so the working folder is hookctl's own while the explorer is made.
 */
export function createExplorer({ loader, searchPlaces = [], stopDir }: ExplorerOptions) {
  return asIfIn(bundleFolder, () =>
    cosmiconfigSync('hookctl', {
      searchPlaces,
      stopDir: stopDir && nativeForm(stopDir),
      loaders: Object.fromEntries([...Object.keys(defaultLoadersSync), 'default'].map((type) => [type, loader])),
      // A layer that is named package.yaml is still a whole baseline.
      packageProp: [],
      ignoreEmptySearchPlaces: false,
      cache: false,
    }),
  );
}
