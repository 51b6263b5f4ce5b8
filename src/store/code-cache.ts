// Runs the bundles in dist/ from V8's code cache. Compiling is a third of the time that a dispatch or a command takes.

import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { isFile, stampOf, statOf, writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { dirname, join } from '../support/path.js';
import { safeName, shortHash } from '../support/paths.js';
import { decompress, nodeVersion } from '../support/system.js';
import { stateHome } from './scope.js';

/** A cache holds only the functions that have run, so it is saved again now and then, and grows to fit. */
const REFRESH_ODDS = 1 / 50;

export const cacheHome = () => join(stateHome(), 'cache');

/**
 * V8 trusts a cache: it checks only the length of the source, and runs damaged code as it finds it. So a cache starts
 * with the stamp of the file that it was made from, and holds the code twice. Comparing the two takes a tenth of a
 * millisecond, where loading a checksum function takes two.
 */
function readCache(path: string, stamp: Buffer): Buffer | undefined {
  try {
    const bytes = statOf(path)?.isFile() ? readFileSync(path) : Buffer.alloc(0);
    const middle = (stamp.length + bytes.length) / 2;
    const [first, second] = [bytes.subarray(stamp.length, middle), bytes.subarray(middle)];
    return stamp.equals(bytes.subarray(0, stamp.length)) && first.equals(second) ? first : undefined;
  } catch {
    return undefined;
  }
}

const WRAPPER_START = Buffer.from('(function (module, exports, require, __dirname, __filename, importBundle) {');
const WRAPPER_END = Buffer.from('\n})');

/** A byte that is not in ASCII text. */
const TEXT_END = 0xff;

const importBundle = (name: string) => import(name);

/** The cache of a compressed bundle has the text before the code, so that only the first run unpacks it. */
function readBundle(file: string, cache: Buffer | undefined): { text: Buffer; cachedData?: Buffer; kept: Buffer[] } {
  if (!file.endsWith('.br')) return { text: readFileSync(file), cachedData: cache, kept: [] };
  const end = cache?.indexOf(TEXT_END) ?? 0;
  const text = cache?.subarray(0, end) ?? decompress(readFileSync(file));
  return { text, cachedData: cache?.subarray(end + 1), kept: [text, Buffer.of(TEXT_END)] };
}

export class BundleLoader {
  private readonly folder = join(cacheHome(), shortHash(`${packageRoot} ${nodeVersion}`));
  private readonly loaded = new Map<string, unknown>();
  private readonly unsaved: { path: string; stamp: Buffer; kept: Buffer[]; script: Script }[] = [];

  /** `use` names the kind of work, for which the bundles get caches of their own. */
  constructor(private readonly use: string) {}

  /** The bundles' `require`, which takes another bundle as `./NAME.cjs`, or one of Node's modules. */
  load = (name: string): unknown => {
    if (!name.startsWith('./')) return require(name);
    if (this.loaded.has(name)) return this.loaded.get(name);
    const filename = join(packageRoot, 'dist', name);
    const path = join(this.folder, safeName(`${name.slice(2)}-${this.use}`));
    // A vendored copy has its larger bundles only in compressed form.
    const file = isFile(filename) ? filename : `${filename}.br`;
    const stamp = Buffer.from(stampOf(file).padEnd(96));
    const { text, cachedData, kept } = readBundle(file, readCache(path, stamp));
    // The build makes every bundle ASCII, which needs no decoding.
    const source = Buffer.concat([WRAPPER_START, text, WRAPPER_END]).toString('latin1');
    const script = new Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected || Math.random() < REFRESH_ODDS)
      this.unsaved.push({ path, stamp, kept, script });
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, this.load, dirname(filename), filename, importBundle);
    this.loaded.set(name, module.exports);
    return module.exports;
  };

  /** Call once the work is done. */
  saveCaches(): void {
    for (const { path, stamp, kept, script } of this.unsaved.splice(0)) {
      try {
        const content = [...kept, script.createCachedData()];
        writePrivate(path, Buffer.concat([stamp, ...content, ...content]));
      } catch {
        // Without a cache the next run is a little slower, and nothing else.
      }
    }
  }
}
