// Large libraries that most runs never call. Each gets a bundle of its own, which is loaded when code first reads one of
// the library's exports. Inside the main bundles they would add their size and their set-up to every command.

const LIBRARIES = [
  '@babel/parser',
  '@decimalturn/toml-patch',
  '@lezer/python',
  '@secretlint/secretlint-rule-preset-recommend',
  'chokidar',
  'diff',
  'execa',
];

/** Node's own modules that are slow to load, as hookctl and its libraries spell them. */
const NODE_MODULES = ['node:child_process', 'node:crypto', 'crypto', 'fs/promises'];

const bundleOf = (name) => `lib-${name.replace('@', '').replace('/', '-')}`;

/** The entry points of the libraries' own bundles. */
export const libraryEntries = Object.fromEntries(LIBRARIES.map((name) => [bundleOf(name), name]));

/** An esbuild plugin that replaces each of these libraries with a getter for each named export. */
export const lazyLibraries = {
  name: 'lazy-libraries',
  setup(builder) {
    builder.onResolve({ filter: /^/, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    builder.onResolve({ filter: new RegExp(`^(${[...LIBRARIES, ...NODE_MODULES].join('|')})$`) }, ({ path }) => ({
      path,
      namespace: 'lazy',
    }));
    builder.onLoad({ filter: /^/, namespace: 'lazy' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));
      const target = LIBRARIES.includes(path) ? `./${bundleOf(path)}.cjs` : path;
      const getters = names.map((name) => `get ${name}() { return require('${target}').${name}; }`);
      return { contents: `module.exports = { ${getters.join(', ')} };` };
    });
  },
};
