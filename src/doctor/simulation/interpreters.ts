// Finds the code that a command runs, and hands it to the simulation of its language.

import { realPath } from '../../support/files.js';
import { basename, dirname, resolve } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import { ProgramReader, withoutComments } from '../analysis/program/program.js';
import {
  type Code,
  type Language,
  languageOf,
  languageOfProgram,
  shebangOf,
  shebangProgram,
  sourceText,
} from '../analysis/scripts/code.js';
import { generalCode } from '../analysis/scripts/general.js';
import { memoised } from '../context.js';
import type { Disk } from '../disk.js';
import { type Outline, runProgram } from './program/run.js';
import { runShell } from './shell/run.js';
import { drained } from './tools/tool.js';
import { type Ending, isKnown, type Process, Unsupported, type World } from './world.js';

interface Parsed {
  code: Code;
  outline?: Outline;
}

interface Script extends Parsed {
  args: string[];
  /** The interpreter and its options. */
  runner: string[];
}

/** A launcher, with the options that change nothing for the script. */
const LAUNCHER =
  /^(uv run( --(script|quiet|no-project|no-sync)| -q)*|npx( -y| --yes)?(?= tsx )|bun run(?= \S+\.\w+( |$))) /;

const ENV_FILE = /^\.env|\.env$/;

const sharedOn = memoised((disk: Disk) => ({
  reader: new ProgramReader(disk),
  parsed: new Map<string, Parsed>(),
  texts: new Map<string, string | undefined>(),
}));

/** The code that one hook can reach. Each piece is parsed once. */
export class Sources {
  private readonly mayRead = new Map<string, boolean>();

  constructor(
    private readonly disk: Disk,
    private readonly known: readonly Code[],
  ) {}

  /** A file that the code opens. It is read only under the roots or beside the code, and never if it is made for secrets. */
  data(path: string, roots: readonly string[]): string | undefined {
    if (!this.mayRead.has(path)) {
      const real = realPath(path);
      const folders = [...roots, ...this.known.flatMap(({ file }) => (file ? dirname(file) : []))];
      const isSecret = [path, real].some((each) => ENV_FILE.test(basename(each)));
      this.mayRead.set(path, !isSecret && folders.some((folder) => isInside(realPath(folder), real)));
    }
    return this.mayRead.get(path) ? this.text(path) : undefined;
  }

  private text(path: string): string | undefined {
    const { texts } = sharedOn(this.disk);
    if (!texts.has(path)) texts.set(path, this.disk.isFile(path) ? sourceText(path, this.disk) : undefined);
    return texts.get(path);
  }

  private parse(file: string | undefined, text: string, language: Language): Parsed {
    const code = { ...generalCode(file ?? '', text), file, language };
    if (language !== 'python' && language !== 'javascript') return { code };
    const outline = sharedOn(this.disk).reader.outline(file, text, language);
    return { code: { ...code, bare: withoutComments(outline.entry) }, outline };
  }

  private code(file: string | undefined, text: string, language: Language): Parsed {
    const code = this.known.find((each) => file && each.file === file && each.language === language);
    if (code) return { code, outline: code.program && { entry: code.program.module, load: code.program.flow.load } };
    const { parsed } = sharedOn(this.disk);
    const key = `${language} ${file ?? text}`;
    const own = parsed.get(key) ?? this.parse(file, text, language);
    parsed.set(key, own);
    return own;
  }

  private inFile([path = '', ...args]: readonly string[], cwd: string, runner?: string[]): Script | undefined {
    const named = resolve(cwd, path);
    // Where the command names a script that is not there, the analysis may have found the repository's copy.
    const isCopy = ({ file }: Code) => file !== undefined && basename(file) === basename(named);
    const file = isKnown(named) && this.text(named) !== undefined ? named : (this.known.find(isCopy)?.file ?? named);
    const text = isKnown(file) ? this.text(file) : undefined;
    if (text === undefined) return undefined;
    const shebang = shebangOf(text) ?? ['sh'];
    const language = (runner && languageOfProgram(runner[0] ?? '')) ?? languageOf(file, text);
    return {
      ...this.code(file, text, language),
      args,
      runner: runner ?? [shebangProgram(shebang), ...shebang.slice(1)],
    };
  }

  /** Undefined for a program that is no script. */
  scriptOf(words: readonly string[], process: Process): Script | undefined {
    const skipped = LAUNCHER.exec(words.join(' '))?.[1]?.split(' ').length ?? 0;
    const [program = '', ...rest] = words.slice(skipped);
    const language = languageOfProgram(program);
    if (!language) return skipped || program.includes('/') ? this.inFile([program, ...rest], process.cwd) : undefined;
    const inline = language === 'javascript' ? /^(-e|--eval)$/ : /^-[a-z]*c$/;
    const at = rest.findIndex((word) => inline.test(word) || !/^-./.test(word));
    const runner = [program, ...(at < 0 ? rest : rest.slice(0, at))];
    if (runner.some((word) => /^(-[mVpvno]|--version|--check)$/.test(word))) return undefined;
    const [first = '-', ...args] = at < 0 ? [] : rest.slice(at);
    if (first !== '-' && !inline.test(first)) return this.inFile([first, ...args], process.cwd, runner);
    const text = first === '-' ? drained(process) : (args.shift() ?? '');
    if (!isKnown(text)) throw new Unsupported('code that is not known');
    return {
      ...this.code(undefined, text, language),
      args: args.slice(Number(language === 'shell' && first !== '-')),
      runner,
    };
  }
}

export function interpret(
  { code, outline, args, runner: [program = '', ...flags] }: Script,
  parent: Process,
  world: World,
): Ending {
  const process = { ...parent, args };
  if (outline) return runProgram(code, outline, process, world);
  if (code.language !== 'shell') throw new Unsupported(`code in ${code.language}`);
  const options = [
    ...(basename(program) === 'bash' ? [] : ['posix']),
    ...(flags.some((flag) => /^-[a-z]*e/.test(flag)) ? ['errexit'] : []),
  ];
  return runShell(code, process, world, options);
}
