// The manifests and lock files that a package manager's command may change.

import { among, hasOption, operandsOf } from './options.js';

interface Manager {
  programs: string;
  files: string;
  /** Subcommands that change those. */
  changing: string;
  /** Subcommands that do so only when they are given something. Alone, they install or print what is there. */
  withOperand?: string;
}

const MANAGERS: Manager[] = [
  ...Object.entries({
    npm: 'package-lock.json',
    pnpm: 'pnpm-lock.yaml',
    yarn: 'yarn.lock',
    bun: 'bun.lock bun.lockb',
  }).map(([program, lock]) => ({
    programs: program,
    files: `package.json ${lock}`,
    changing: 'add remove rm uninstall un update up upgrade dedupe init audit:fix pkg:set pkg:delete pkg:fix',
    withOperand: 'install i version',
  })),
  { programs: 'uv', files: 'pyproject.toml uv.lock', changing: 'add remove lock', withOperand: 'version' },
  {
    programs: 'poetry pdm',
    files: 'pyproject.toml poetry.lock pdm.lock',
    changing: 'add remove lock update',
    withOperand: 'version',
  },
  { programs: 'pipenv', files: 'Pipfile Pipfile.lock', changing: 'uninstall lock update', withOperand: 'install' },
  { programs: 'cargo', files: 'Cargo.toml Cargo.lock', changing: 'add remove rm update upgrade generate-lockfile' },
  { programs: 'go', files: 'go.mod go.sum', changing: 'get mod:tidy mod:edit mod:init' },
  { programs: 'bundle', files: 'Gemfile Gemfile.lock', changing: 'add remove update lock' },
  { programs: 'composer', files: 'composer.json composer.lock', changing: 'require remove update' },
];

const WORKSPACE = '-w -F -p --workspace --filter --package';
const VALUED = `${WORKSPACE} -C --prefix --dir --cwd --registry --loglevel --omit --include --cache --manifest-path`;
const LEAVES_THEM = '-g --global --no-save --dry-run --check --help';

/** Undefined for a command that is no package manager's, or that changes neither. */
export function manifestsChangedBy(program: string, args: readonly string[]): string[] | undefined {
  const manager = MANAGERS.find(({ programs }) => among(programs, program));
  if (!manager || hasOption(args, LEAVES_THEM)) return undefined;
  // pnpm's -w takes no value, and yarn names a workspace in two words.
  const own = args[0] === 'workspace' ? args.slice(2) : args.filter((word) => program !== 'pnpm' || word !== '-w');
  const [verb = '', operand] = operandsOf(own, VALUED);
  const { changing, withOperand } = manager;
  const changes =
    among(changing, verb) || among(changing, `${verb}:${operand}`) || (operand && among(withOperand, verb));
  if (!changes) return undefined;
  const files = manager.files.split(' ');
  const isForMember = args[0] === 'workspace' || hasOption(own, `${WORKSPACE} -r --recursive --workspaces`);
  return isForMember ? [...files, `*/${files[0]}`, `*/*/${files[0]}`] : files;
}
