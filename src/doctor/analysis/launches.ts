import { CLIENTS } from '../../clients/index.js';
import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import { scriptPositions } from '../../shell/scripts.js';
import { type Call, type Trace, traceShell } from '../../shell/trace.js';
import { isKnown, UNKNOWN, type Variables } from '../../shell/values.js';
import { programPosition } from '../../shell/wrappers.js';
import { projectScope } from '../../store/scope.js';
import { isFile } from '../../support/files.js';
import { basename, isAbsolute, join, resolve } from '../../support/path.js';
import { homeFolder, isInside } from '../../support/paths.js';
import { isWindows } from '../../support/system.js';
import { shellQuote } from '../../support/text.js';

/** A file that a command or a shell script would run. */
export interface Launch {
  call: Call;
  /** The index of the call's word that names the file. */
  index: number;
  /** Undefined when only running the command would tell. */
  path: string | undefined;
  /** The program that is given the file. Undefined when the file is run directly. */
  interpreter: string | undefined;
  /** The path is relative to the session's working folder. */
  relative: boolean;
  /** The code tests for the file first, or has a fallback. */
  optional: boolean;
  /** The file that the command names, if that is absent and `path` is the project's copy of it. */
  named?: string;
}

const DRIVE = /^[A-Z]:\//;
const IN_A_HOME = /\/(Users|home)\//;
const SHELL = /^(sh|bash|dash|zsh)$/;
const PLUGIN_OPTION = /^\$\{user_config\.\w+\}$/;
const FILE_TEST = /(\[|\btest)\s+(!\s+)?-[efxrsd]\s|command -v|\b(which|type|hash)\s/;

/** An argument list as the shell command that means the same, so that one analysis serves both. */
export function asCommand(argv: readonly string[], placeholders: readonly string[]): string {
  const known = [PROJECT_PLACEHOLDER, ...placeholders.map((name) => `\${${name}}`)];
  const spell = (part: string) => (known.includes(part) || PLUGIN_OPTION.test(part) ? `"${part}"` : shellQuote(part));
  return argv
    .map(
      (word) =>
        word
          .split(/(\$\{[\w.]+\})/)
          .filter(Boolean)
          .map(spell)
          .join('') || "''",
    )
    .join(' ');
}

/** The code of `bash -c CODE`, which is a command in its own right. */
export function innerCommand({ values, words }: Call, variables: Variables): Trace | undefined {
  const flag = values.findIndex((value) => /^-[a-z]*c$/.test(value));
  const code = flag > 0 && SHELL.test(basename(values[0] ?? '')) ? words[flag + 1]?.value : undefined;
  return code ? traceShell(code, variables) : undefined;
}

/** Whether the call is guarded by an earlier or enclosing test for a file or a program. */
function isGuarded(call: Call, { calls }: Trace): boolean {
  const leaves = ({ values, conditions, start }: Call) =>
    start < call.start && ['exit', 'return'].includes(values[0] ?? '') && FILE_TEST.test(conditions);
  return FILE_TEST.test(call.conditions) || calls.some(leaves);
}

function interpreterOf(values: readonly string[], index: number): string | undefined {
  const position = programPosition(values, { throughRunners: false });
  return position < index ? values[position] : undefined;
}

/** Git Bash has the drives as /c and so on, and a /bin and a /usr of its own. */
function outOfGitBash(path: string): string {
  if (!isWindows) return path;
  return path.replace(/^\/([a-z])(?=\/)/i, '$1:').replace(/^\/(bin|usr|tmp|mingw64)\//, `/${UNKNOWN}/`);
}

/** The places in the project that end as a path from elsewhere does. */
function byEnding(path: string, project: string): string[] {
  const parts = path.split('/');
  return parts
    .slice(1, -1)
    .map((_, at) => parts.slice(at + 1).join('/'))
    .filter((tail) => tail.startsWith('.') || isInside(homeFolder(), path) || IN_A_HOME.test(path))
    .map((tail) => join(project, tail));
}

/**
 * A command may name one of the project's own scripts by the place where it is installed, as in a dotfiles repository, by
 * where its author has the checkout, or from the client's folder. That file is absent, and the project's copy shows what
 * was meant to run.
 */
export function withShippedCopy(launch: Launch, project: string | undefined): Launch {
  const { path, call, index } = launch;
  if (!path || !project || isFile(path)) return launch;
  const value = call.values[index] ?? '';
  const inClientFolders = () =>
    launch.relative && !launch.optional && value.includes('/')
      ? Object.values(CLIENTS).map((client) => join(client.configDir(projectScope(project)), value))
      : [];
  const copy = (isInside(project, path) && !DRIVE.test(value) ? inClientFolders() : byEnding(path, project)).find(
    isFile,
  );
  return copy ? { ...launch, path: copy, named: path } : launch;
}

/** `base` is the folder that relative paths are resolved against, if that is known. */
export function launchesOf(trace: Trace, base: string | undefined): Launch[] {
  return trace.calls.flatMap((call) => {
    // `command -v x` looks for a program, and does not run it.
    if (call.values[0] === 'command' && /^-[vV]$/.test(call.values[1] ?? '')) return [];
    return scriptPositions(call.values).flatMap((index): Launch[] => {
      const written = call.values[index] ?? UNKNOWN;
      const interpreter = interpreterOf(call.values, index);
      // In `bun test` and `deno fmt`, the operand is a subcommand.
      if (interpreter && isKnown(written) && !/[./]/.test(written)) return [];
      const located = isAbsolute(written) ? outOfGitBash(written) : join(call.folder, written);
      const relative = !isAbsolute(located) && !written.startsWith(UNKNOWN) && isKnown(call.folder);
      const known = isKnown(written) && isKnown(located) && (!relative || base !== undefined);
      const path = known ? resolve(base ?? '/', located) : undefined;
      return [{ call, index, path, interpreter, relative, optional: isGuarded(call, trace) }];
    });
  });
}
