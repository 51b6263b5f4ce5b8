// Bundles src/ into dist/. Every runtime package is bundled, so an install needs no others.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as esbuild } from 'esbuild';
import { billOfMaterials, bundledPackages, licenceNotices } from './bundled-packages.js';
import { compressedWasm, compressFiles } from './compressed.js';
import { lazyLibraries, libraryEntries } from './lazy-libraries.js';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const { version } = manifest;
const writeJson = (name, value) => writeFileSync(join(dist, name), `${JSON.stringify(value, null, 2)}\n`);

function hashSources() {
  const hash = createHash('sha256').update(version);
  for (const name of readdirSync(join(root, 'src'), { recursive: true }).sort()) {
    const path = join(root, 'src', name);
    if (statSync(path).isFile()) hash.update(name).update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 12);
}

const define = {
  PACKAGE_VERSION: JSON.stringify(version),
  BUILD_ID: JSON.stringify(hashSources()),
  'process.env.NODE_ENV': '"production"',
};

/** Only an `import` copies a module's properties. See process.js. */
const ownProcess = {
  name: 'own-process',
  setup: (builder) =>
    builder.onResolve({ filter: /^(node:)?process$/ }, ({ kind }) =>
      kind === 'import-statement' ? { path: join(root, 'scripts', 'process.js') } : undefined,
    ),
};

const build = ({ plugins = [], ...options }) => esbuild({ ...options, plugins: [ownProcess, ...plugins] });

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  // jsonc-parser's main entry cannot be bundled.
  mainFields: ['module', 'main'],
  // cosmiconfig and Ink import these for features that hookctl does not use.
  external: ['typescript'],
  alias: { 'react-devtools-core': './scripts/empty.js' },
  minify: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
};

const commonJs = {
  ...common,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  supported: { 'dynamic-import': false },
  define: { ...define, BUNDLE_FOLDER: '__dirname' },
};

/** The dispatcher's dynamic imports become bundles of their own, which it loads only on need. */
const LAZY = {
  'builtins/runtime': 'builtins',
  'session/index': 'session',
  'records/news': 'news',
  './windows': 'windows',
};
const lazyBundles = {
  name: 'lazy-bundles',
  setup(builder) {
    builder.onResolve(
      { filter: /(builtins\/runtime|session\/index|records\/news|^\.\/windows)\.js$/ },
      ({ path, kind }) => {
        const name = LAZY[path.replace(/^(\.\.\/)+|\.js$/g, '')];
        return kind === 'dynamic-import' ? { path: `./${name}.cjs`, external: true } : undefined;
      },
    );
  },
};

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...commonJs, entryPoints: { cli: 'src/cli/main.ts' }, plugins: [lazyLibraries, compressedWasm] }),
  build({ ...commonJs, entryPoints: libraryEntries }),
  build({ ...commonJs, supported: {}, entryPoints: { hookctl: 'src/cli/loader.ts' } }),
  // It must get as far as saying that a Node is too old.
  build({ ...commonJs, target: 'node14.18', entryPoints: { dispatch: 'src/dispatch/loader.ts' } }),
  build({
    ...commonJs,
    entryPoints: {
      dispatcher: 'src/dispatch/main.ts',
      resident: 'src/resident/loader.ts',
      'resident-main': 'src/resident/main.ts',
      builtins: 'src/builtins/runtime.ts',
      session: 'src/session/index.ts',
      news: 'src/records/news.ts',
      windows: 'src/dispatch/windows.ts',
    },
    plugins: [lazyBundles, lazyLibraries, compressedWasm],
  }),
  build({
    ...common,
    entryPoints: { tui: 'src/tui/index.ts', schema: 'src/baseline/schema.ts', cases: 'src/baseline/case-schema.ts' },
    format: 'esm',
    jsx: 'automatic',
    plugins: [lazyLibraries, compressedWasm],
    define: { ...define, BUNDLE_FOLDER: 'import.meta.dirname', __dirname: 'import.meta.dirname' },
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }),
]);

// esbuild escapes strings but not regexes. BundleLoader needs ASCII, which loads several times faster than UTF-8.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const name of readdirSync(dist).filter((each) => each.endsWith('.cjs')))
  writeFileSync(join(dist, name), readFileSync(join(dist, name), 'utf8').replace(/[\x80-\uffff]/g, escaped));

const bundled = bundledPackages(
  root,
  results.map(({ metafile }) => metafile),
);
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), licenceNotices(bundled));
writeJson('sbom.cdx.json', billOfMaterials(manifest, bundled));

// A `run` script uses a copy of hookctl only if the number in this file is at least its own revision.
const [, revision] = /^_revision=(\d+)/m.exec(readFileSync(join(root, 'templates', 'run.sh'), 'utf8'));
writeFileSync(join(dist, 'marks'), `${revision}\n`);

await compressFiles(dist);

for (const [entry, maker, name] of [
  ['schema.js', 'editorSchema', 'baseline.schema.json'],
  ['cases.js', 'casesEditorSchema', 'cases.schema.json'],
]) {
  writeJson(name, (await import(join(dist, entry)))[maker]());
  rmSync(join(dist, entry));
}
