// The Brotli copies of the files that a session loads only on need. They keep a vendored hookctl small. They are made
// here and not by `hookctl vendor`, because two versions of Node may compress the same file differently.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress } from 'node:zlib';

const WASM = 'node-sqlite3-wasm.wasm';
const LAZY_BUNDLES = ['builtins.cjs', 'news.cjs', 'session.cjs', 'resident-main.cjs', 'windows.cjs'];

/** An esbuild plugin. SQLite's module is shipped compressed only, so its loader is handed the bytes. */
export const compressedWasm = {
  name: 'compressed-wasm',
  setup(builder) {
    const bytes = `require('node:zlib').brotliDecompressSync(require('node:fs').readFileSync(__dirname + '/${WASM}.br'))`;
    builder.onLoad({ filter: /node-sqlite3-wasm\.js$/ }, ({ path }) => ({
      contents: `var Module = { wasmBinary: ${bytes} };${readFileSync(path, 'utf8')}`,
    }));
  },
};

export async function compressFiles(dist) {
  const code = [...LAZY_BUNDLES, 'dispatcher.cjs'].map((name) => readFileSync(join(dist, name), 'utf8'));
  const libraries = new Set(code.join('').match(/lib-[\w-]+\.cjs/g));
  const files = [
    createRequire(import.meta.url).resolve(`node-sqlite3-wasm/dist/${WASM}`),
    ...[...LAZY_BUNDLES, ...libraries, 'THIRD-PARTY-LICENSES.txt'].map((name) => join(dist, name)),
  ];
  await Promise.all(
    files.map(async (file) =>
      writeFileSync(join(dist, `${basename(file)}.br`), await promisify(brotliCompress)(readFileSync(file))),
    ),
  );
}
