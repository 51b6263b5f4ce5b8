import { basename } from 'node:path';
import type { EventName } from '../../model/events.js';
import { type Call, traceShell } from '../../shell/trace.js';
import type { Variables } from '../../shell/values.js';
import { type DoctorContext, memoised } from '../context.js';
import type { Disk } from '../disk.js';
import type { FoundHook, HookCommand } from '../hooks.js';
import type { Launch } from './launches.js';
import { groupedBy } from './overlap.js';
import { type Code, type Language, languageOf, languageOfProgram, shebangOf, shebangProgram } from './scripts/code.js';
import { generalCode } from './scripts/general.js';
import { javascriptImports } from './scripts/javascript.js';
import { pythonImports } from './scripts/python.js';
import { shellCode } from './scripts/shell.js';

export interface Script extends Code {
  file: string;
  launch: Launch;
  /** The program that would run it. Empty for a script with neither an interpreter nor a shebang. */
  runner: string;
}

/** All the code of one hook. */
export interface HookCode {
  hook: FoundHook;
  command: HookCommand;
  inline: Code;
  /** The scripts that the command runs. */
  scripts: Script[];
  /** The command and those scripts: the code whose exit and output the client gets. */
  own: Code[];
  /** Those, and whatever they load. */
  all: Code[];
  /** Every event on which this code is registered. Code that serves several has parts that are not for this one. */
  events: EventName[];
}

/** Beyond this a script is a bundle, of which the heuristics would make nothing. */
export const SOURCE_LIMIT = 200_000;

export const isOversized = (file: string, disk: Disk) => (disk.stat(file)?.size ?? 0) > SOURCE_LIMIT;

/** The code of `bash -c CODE`, `python3 -c CODE` or `node -e CODE`. */
function givenCode({ values: [program = '', ...args], words }: Call, variables: Variables, disk: Disk): Code[] {
  const language = languageOfProgram(program);
  const codeFlag = language === 'javascript' ? /^(-e|--eval)$/ : /^-[a-z]*c$/;
  const flag = args.findIndex((arg) => codeFlag.test(arg));
  const text = flag < 0 ? undefined : words[flag + 2]?.value;
  if (!language || !text) return [];
  if (language === 'shell') return [shellCode(undefined, text, traceShell(text, variables), disk)];
  return [generalCode(undefined, text, language)];
}

/** A file with neither a shebang nor an extension is in the language of whatever runs it. */
function languageWhenRun(file: string, text: string, runner: string): Language {
  const own = languageOf(file, text);
  if (own !== 'other' || shebangOf(text) || /\.\w+$/.test(file)) return own;
  return languageOfProgram(runner || 'sh') ?? own;
}

/** Parses each file once, for all the hooks that use it. */
class CodeReader {
  private readonly known = new Map<string, Code | undefined>();

  constructor(private readonly disk: Disk) {}

  private parse(file: string, text: string, runner: string, variables: Variables): Code {
    const language = languageWhenRun(file, text, runner);
    if (language === 'shell') {
      const own = (name: string) => (name === '0' || name === 'BASH_SOURCE' ? file : variables.get(name));
      return shellCode(file, text, traceShell(text, { ...variables, get: own }), this.disk);
    }
    const code = generalCode(file, text, language);
    if (language === 'python') code.imports = pythonImports(file, code.skeleton, this.disk);
    if (language === 'javascript') code.imports = javascriptImports(file, code, basename(runner) === 'node', this.disk);
    return code;
  }

  private sourceText(file: string): string | undefined {
    return isOversized(file, this.disk) ? undefined : this.disk.text(file);
  }

  private read(file: string, runner: string, variables: Variables): Code | undefined {
    const key = `${basename(runner) === 'node'} ${file}`;
    if (!this.known.has(key)) {
      const text = this.sourceText(file);
      this.known.set(key, text === undefined ? undefined : this.parse(file, text, runner, variables));
    }
    return this.known.get(key);
  }

  hookCode(hook: FoundHook, command: HookCommand): HookCode {
    const inline = shellCode(undefined, command.code, command.traces[0], this.disk);
    const scripts = command.launches.flatMap((launch): Script[] => {
      const { path: file, interpreter } = launch;
      // An interpreter that is named by its path is a launch too, and not the hook's code.
      if (!file || languageOfProgram(file) || /^\/(usr\/)?s?bin\/|\/node_modules\//.test(file)) return [];
      const runner = interpreter ?? shebangProgram(shebangOf(this.sourceText(file) ?? '') ?? []);
      const code = this.read(file, runner, command.variables);
      return code ? [{ ...code, file, launch, runner }] : [];
    });
    const all = new Map<string | undefined, Code>([inline, ...scripts].map((code) => [code.file, code]));
    for (const { imports } of all.values()) {
      for (const { path } of imports) {
        const code = path && !all.has(path) ? this.read(path, '', command.variables) : undefined;
        if (code) all.set(path, code);
      }
    }
    const given = command.traces.flatMap(({ calls }) =>
      calls.flatMap((call) => givenCode(call, command.variables, this.disk)),
    );
    return {
      hook,
      command,
      inline,
      scripts,
      own: [inline, ...given, ...scripts],
      all: [...all.values(), ...given],
      events: [hook.event],
    };
  }
}

/** The code of every hook that is a command. It is parsed, and never run. */
export const hookCodes = memoised(({ hooks, disk }): HookCode[] => {
  const reader = new CodeReader(disk);
  const codes = hooks.flatMap((hook) => (hook.command ? reader.hookCode(hook, hook.command) : []));
  for (const sameCode of groupedBy(codes, ({ scripts, command }) => scripts.at(-1)?.file ?? command.code)) {
    const events = [...new Set(sameCode.map(({ hook }) => hook.event))];
    for (const each of sameCode) each.events = events;
  }
  return codes;
});

/** The code of the hooks that speak the canonical protocol, which is the one that the heuristics know. */
export function canonicalHookCodes(context: DoctorContext): HookCode[] {
  return hookCodes(context).filter(({ hook }) => !hook.usesDialect);
}

/** Such a script fails before anything else about it matters, so the rules on its interpreter pass over it. */
export function hasBrokenLineEnds({ text, language, launch }: Script): boolean {
  if (language === 'shell') return text.includes('\r\n');
  return !launch.interpreter && /^#!.*\r\n/.test(text);
}

/** A script's shebang, which counts only when the script is run directly. */
export const activeShebang = ({ launch, text }: Script) => (launch.interpreter ? undefined : shebangOf(text));
