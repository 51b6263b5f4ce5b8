// A folder may import only from itself and the folders before it.
const LAYERS =
  'support model formats shell store clients records builtins baseline evidence plan sync doctor session dispatch resident history testing tui cli'.split(
    ' ',
  );

const oneWay = LAYERS.slice(0, -1).map((layer, index) => ({
  name: `${layer}-imports-downwards`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: `^src/(${LAYERS.slice(index + 1).join('|')})/` },
}));

// What the dispatcher loads on every tool call. Anything else it may reach only through import().
const HOT = [
  '^src/(dispatch(?!/windows)|model|store)/',
  '^src/support/(?!git|programs|suggest|tools)',
  '^src/evidence/(collect|failure-digest|plugin-files)\\.ts$',
  '^src/clients/(profiles|runtimes|common/(fields|host-entries|mcp-names|patch|translate|user-folder)|canonical/(events|reply|reply-fields))\\.ts$',
  '^src/clients/\\w+/(runtime|guest|hooks-module|matcher|output|payload|placeholders|reply|tools|transcript|vscode)\\.ts$',
];

module.exports = {
  forbidden: [
    ...oneWay,
    {
      name: 'paths-have-one-form',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/support/path\\.ts$' },
      to: { path: '^(node:)?path$' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      // Only the tables directly in src/clients/ name an adapter.
      name: 'adapters-stay-apart',
      severity: 'error',
      from: { path: '^src/clients/([^/]+)/' },
      to: { path: '^src/clients/[^/]+/', pathNot: '^src/clients/($1|canonical|common|types)/' },
    },
    {
      name: 'dispatcher-stays-small',
      severity: 'error',
      from: { path: HOT },
      to: { pathNot: [...HOT, '^(node:)?(async_hooks|fs|path|vm)$'], dynamic: false },
    },
    {
      name: 'built-ins-run-without-the-compiler',
      severity: 'error',
      from: { path: '^src/builtins/runtime\\.ts$' },
      to: { path: 'node_modules/(zod|yaml|cosmiconfig)/', reachable: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
