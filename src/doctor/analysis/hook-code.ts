import { basename } from 'node:path';
import type { EventName } from '../../model/events.js';
import { type Call, traceShell } from '../../shell/trace.js';
import type { Variables } from '../../shell/values.js';
import { displayPath } from '../../support/paths.js';
import { lineAndColumn } from '../../support/text.js';
import { brief } from '../brief.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook, type HookCommand } from '../hooks.js';
import type { Launch } from './launches.js';
import { type Code, languageOf, languageOfProgram, linesUpTo, shebangOf, shebangProgram } from './scripts/code.js';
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

/** The code of `bash -c CODE`, `python3 -c CODE` or `node -e CODE`. */
function givenCode({ values: [program = '', ...args], words }: Call, variables: Variables, disk: Disk): Code[] {
  const language = languageOfProgram(program);
  const flag = args.findIndex((arg) => (language === 'javascript' ? /^(-e|--eval)$/ : /^-[a-z]*c$/).test(arg));
  const text = flag < 0 ? undefined : words[flag + 2]?.value;
  if (!language || !text) return [];
  return [
    language === 'shell'
      ? shellCode(undefined, text, traceShell(text, variables), disk)
      : generalCode(undefined, text, language),
  ];
}

class Library {
  private readonly known = new Map<string, Code | undefined>();

  constructor(private readonly disk: Disk) {}

  private parse(file: string, text: string, runner: string, variables: Variables): Code {
    const named = languageOf(file, text);
    const language =
      named === 'other' && !shebangOf(text) && !/\.\w+$/.test(file)
        ? (languageOfProgram(runner || 'sh') ?? named)
        : named;
    if (language === 'shell') {
      const own = (name: string) => (name === '0' || name === 'BASH_SOURCE' ? file : variables.get(name));
      return shellCode(file, text, traceShell(text, { ...variables, get: own }), this.disk);
    }
    const code = generalCode(file, text, language);
    if (language === 'python') code.imports = pythonImports(file, code.skeleton, this.disk);
    if (language === 'javascript') code.imports = javascriptImports(file, code, basename(runner) === 'node', this.disk);
    return code;
  }

  read(file: string, runner: string, variables: Variables): Code | undefined {
    const key = `${basename(runner) === 'node'} ${file}`;
    if (!this.known.has(key)) {
      const text = (this.disk.stat(file)?.size ?? 0) > SOURCE_LIMIT ? undefined : this.disk.text(file);
      this.known.set(key, text === undefined ? undefined : this.parse(file, text, runner, variables));
    }
    return this.known.get(key);
  }

  body(hook: FoundHook, command: HookCommand): HookCode {
    const inline = shellCode(undefined, command.code, command.traces[0], this.disk);
    const scripts = command.launches.flatMap((launch): Script[] => {
      const { path: file, interpreter } = launch;
      // An interpreter that is named by its path is a launch too, and not the hook's code.
      if (!file || languageOfProgram(file) || /^\/(usr\/)?s?bin\/|\/node_modules\//.test(file)) return [];
      const size = this.disk.stat(file)?.size ?? 0;
      const runner =
        interpreter ?? shebangProgram((size <= SOURCE_LIMIT && shebangOf(this.disk.text(file) ?? '')) || []);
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

const bodies = new WeakMap<DoctorContext, HookCode[]>();

/** The code of every hook that is a command. It is parsed once, and never run. */
export function hookCodes(context: DoctorContext): HookCode[] {
  const known = bodies.get(context);
  if (known) return known;
  const library = new Library(context.disk);
  const read = context.hooks.flatMap((hook) => (hook.command ? library.body(hook, hook.command) : []));
  const keyOf = ({ scripts, command }: HookCode) => scripts.at(-1)?.file ?? command.code;
  const events = new Map<string, Set<EventName>>();
  for (const body of read)
    events.set(keyOf(body), (events.get(keyOf(body)) ?? new Set<EventName>()).add(body.hook.event));
  for (const body of read) body.events = [...(events.get(keyOf(body)) ?? [])];
  bodies.set(context, read);
  return read;
}

/** Where an offset of some code is: a script's line, or the hook's own. */
export function placeIn(
  hook: FoundHook,
  { file, text }: Code,
  offset: number,
): Pick<Finding, 'hook' | 'file' | 'line' | 'excerpt'> {
  const excerpt = brief(linesUpTo(text, offset, 1), 200);
  if (!file) return { ...about(hook, 'command'), excerpt };
  return { hook: hook.id, file, line: lineAndColumn(text, offset).line, excerpt };
}

/** What to call some code at the start of a sentence. */
export const nameOf = (hook: FoundHook, { file }: Code) => (file ? displayPath(file) : hook.name);
