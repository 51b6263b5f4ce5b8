import type { Loader } from 'cosmiconfig';
import { ExplorerSync } from 'cosmiconfig/dist/ExplorerSync.js';

interface ExplorerOptions {
  /** It gets every file, whatever its extension, so none is ever run as code. */
  loader: Loader;
  searchPlaces?: string[];
  /** The last folder of a search. Without one, only the first folder is searched. */
  stopDir?: string;
}

/**
 * A cosmiconfig explorer. The class is used directly, since `cosmiconfigSync()` first runs `.config/config.cjs` of the
 * working folder, which would be a project's code.
 */
export function createExplorer({ loader, searchPlaces = [], stopDir }: ExplorerOptions) {
  return new ExplorerSync({
    moduleName: 'hookctl',
    searchPlaces,
    searchStrategy: stopDir ? 'global' : 'none',
    stopDir,
    loaders: { default: loader },
    // A layer that is named package.yaml is still a whole baseline.
    packageProp: [],
    ignoreEmptySearchPlaces: false,
    mergeImportArrays: false,
    cache: false,
    transform: (result) => result,
  });
}
