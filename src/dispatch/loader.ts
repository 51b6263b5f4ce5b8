import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { stateHome } from '../store/scope.js';
import { stampOf, writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { safeName, shortHash } from '../support/paths.js';

// This becomes dist/dispatch.cjs. The `run` scripts that users commit call that path, so it must never move.
// It runs the dispatcher's bundles from V8's code cache, since compiling them is a third of a dispatch's own time.

/** A cache holds only the functions that have run, so it is saved again now and then, and grows to fit. */
const REFRESH_ODDS = 1 / 50;

const cacheFolder = join(stateHome(), 'cache', shortHash(`${packageRoot} ${process.version}`));
const loaded = new Map<string, unknown>();

/** V8 checks only the length of the source, so a cache starts with the stamp of the file that it was made from. */
function readCache(path: string, stamp: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    return stamp.equals(bytes.subarray(0, stamp.length)) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function saveCache(path: string, stamp: Buffer, script: Script): void {
  try {
    writePrivate(path, Buffer.concat([stamp, script.createCachedData()]));
  } catch {
    // Without a cache the next dispatch is a little slower, and nothing else.
  }
}

function load(name: string): unknown {
  if (!name.startsWith('./')) return process.getBuiltinModule(name) ?? require(name);
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(packageRoot, 'dist', name);
  const cachePath = join(cacheFolder, safeName(`${name.slice(2)}-${process.argv[4]}`));
  const stamp = Buffer.from(stampOf(filename).padEnd(96));
  const cachedData = readCache(cachePath, stamp);
  const source = `(function (module, exports, require, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected || Math.random() < REFRESH_ODDS) {
    process.on('exit', () => saveCache(cachePath, stamp, script));
  }
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, load, join(packageRoot, 'dist'), filename);
  loaded.set(name, module.exports);
  return module.exports;
}

load('./dispatcher.cjs');
