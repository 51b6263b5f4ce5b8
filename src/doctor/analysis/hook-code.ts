import { CLIENTS } from '../../clients/index.js';
import { EVENT_NAMES, type EventName } from '../../model/events.js';
import { isScriptName } from '../../shell/scripts.js';
import { type Call, traceShell } from '../../shell/trace.js';
import { isKnown, type Variables } from '../../shell/values.js';
import { basename, dirname, join, resolve } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { type DoctorContext, memoised } from '../context.js';
import type { Disk } from '../disk.js';
import type { FoundHook, HookCommand } from '../hooks.js';
import { type Launch, launchesOf } from './launches.js';
import { groupedBy } from './overlap.js';
import { ProgramReader } from './program/program.js';
import {
  type Code,
  type Language,
  languageOf,
  languageOfCall,
  languageOfProgram,
  shebangOf,
  shebangProgram,
  sourceText,
} from './scripts/code.js';
import { generalCode } from './scripts/general.js';
import { powerShellCode } from './scripts/powershell.js';
import { shellCode } from './scripts/shell.js';
import { inputGiven, withInputOnStdin } from './scripts/shell-input.js';

export interface Script extends Code {
  file: string;
  launch: Launch;
  /** The program that would run the script. Empty for a script with neither an interpreter nor a shebang. */
  runner: string;
}

/** All the code of one hook. */
export interface HookCode {
  hook: FoundHook;
  command: HookCommand;
  inline: Code;
  /** The scripts that the command runs. */
  scripts: Script[];
  /**
   * The command, its scripts, their modules and any script that they end in: the code whose output the client receives.
   */
  own: Code[];
  /** `own`, and whatever that code loads. */
  all: Code[];
  /**
   * Every event on which this code is registered. Code that serves several events has parts that do not apply to this
   * one.
   */
  events: EventName[];
  /** Every registration of this code, with this one. */
  peers: FoundHook[];
  /** The code is also registered with another client, so some parts may be for that client. */
  isShared: boolean;
}

/** The code of `bash -c CODE`, `python3 -c CODE` or `node -e CODE`, and where it starts. */
function givenCode(call: Call) {
  const { values, words } = call;
  const args = values.slice(1);
  const language = languageOfCall(call);
  const codeFlag = language === 'javascript' ? /^(-e|--eval)$/ : /^-[a-z]*c$/;
  const flag = args.findIndex((arg) => codeFlag.test(arg));
  const word = flag < 0 ? undefined : words[flag + 2];
  return language && word?.value ? { language, text: word.value, start: word.pos + 1 } : undefined;
}

export const CMD = /^cmd(\.exe)? \/\/?c$/i;
const PATH_IN_PARTS = /(?:["'][\w./-]+["']\s*[,/]\s*)*["'][\w./-]+\.py["']/;

/** The project's script that `python -c` runs in its own process, as a command does that first looks for the root. */
function launchInPython(call: Call, project: string | undefined): Launch[] {
  const { text = '' } = givenCode(call) ?? {};
  const parts = /\brun_path\(|\bexec\(/.test(text) && PATH_IN_PARTS.exec(text)?.[0].match(/[\w./-]*\w[\w./-]*/g);
  return project && parts
    ? [
        {
          call,
          index: 0,
          path: join(project, ...parts),
          relative: false,
          interpreter: call.values[0],
          optional: true,
        },
      ]
    : [];
}

/** The script that `cmd /c` gives to an interpreter. */
function launchInCmd(call: Call, project: string | undefined): Launch[] {
  const [shell, flag, interpreter = '', script = ''] = call.values;
  if (!project || !CMD.test(`${shell} ${flag}`) || !languageOfProgram(interpreter) || !isScriptName(script)) return [];
  return [{ call, index: 3, path: resolve(project, script), relative: false, interpreter, optional: true }];
}

/** The code that an interpreter gets in a here-document. */
function documentCode(call: Call, text: string) {
  const { feed } = call;
  const language = feed?.kind === 'document' ? languageOfCall(call) : undefined;
  return feed && language && { language, text: text.slice(feed.start, feed.end), start: feed.start };
}

/** A file with neither a shebang nor an extension is in the language of whatever runs it. */
function languageWhenRun(file: string, text: string, runner: string): Language {
  const own = languageOf(file, text);
  if (own !== 'other' || shebangOf(text) || /\.\w+$/.test(file)) return own;
  return languageOfProgram(runner || 'sh') ?? own;
}

/**
 * The analysis of Python and JavaScript is the same in every scope. A shell script is traced with the scope's
 * variables.
 */
const programsOn = memoised((disk: Disk) => ({ reader: new ProgramReader(disk), known: new Map<string, Code[]>() }));

/** Parses each file once, for all the hooks that use it. */
class CodeReader {
  private readonly known = new Map<string, Code[]>();
  private readonly programs: ProgramReader;

  constructor(
    private readonly disk: Disk,
    private readonly project: string | undefined,
  ) {
    this.programs = programsOn(disk).reader;
  }

  private program(file: string, text: string, language: Language, underNode: boolean): Code[] {
    const { known } = programsOn(this.disk);
    const key = [language, underNode, file].join();
    const codes = known.get(key) ?? this.programs.read(file, text, language, underNode);
    known.set(key, codes);
    return codes;
  }

  /** A shell script, with the fields that the Python or JavaScript inside it reads from the hook's input. */
  private shell(file: string | undefined, text: string, variables: Variables): Code {
    const trace = traceShell(text, variables);
    const code = shellCode(file, text, trace, this.disk);
    const partGiven = inputGiven(trace, text);
    for (const call of trace.calls) {
      const given = givenCode(call) ?? documentCode(call, text);
      if (!given || given.language === 'shell') continue;
      const program = withInputOnStdin(given.text, call, trace, text);
      const part = program === given.text ? partGiven(call) : [];
      if (!part) continue;
      const [{ reads }] = this.programs.read(undefined, program, given.language);
      const whole = (path: string[]) => [...part, ...path];
      for (const { path, alternatives, start, hasFallback } of reads)
        code.reads.push({
          path: whole(path),
          alternatives: alternatives.map(whole),
          start: given.start + start,
          hasFallback,
        });
    }
    return code;
  }

  private parse(file: string, text: string, runner: string, variables: Variables): Code[] {
    const language = languageWhenRun(file, text, runner);
    if (language === 'other') return [(/\.ps1$/i.test(file) ? powerShellCode : generalCode)(file, text)];
    if (language !== 'shell') return this.program(file, text, language, basename(runner) === 'node');
    const own = (name: string) => (name === '0' || name === 'BASH_SOURCE' ? file : variables.get(name));
    return [this.shell(file, text, { ...variables, get: own })];
  }

  /** A script's code, and then that of its modules. None for a file that cannot be read. */
  private read(file: string, runner: string, variables: Variables): Code[] {
    const key = [basename(runner) === 'node', variables.get('CLAUDE_PLUGIN_ROOT'), file].join();
    if (!this.known.has(key)) {
      const text = sourceText(file, this.disk);
      try {
        this.known.set(key, text === undefined ? [] : this.parse(file, text, runner, variables));
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        this.disk.unread.set(file, `${displayPath(file)}: its code is too deeply nested, or builds too long a text.`);
        this.known.set(key, []);
      }
    }
    return this.known.get(key) ?? [];
  }

  /** The code of the script to which a wrapper hands its input, as the last thing that it does. */
  private relayed({ trace, text, file = '' }: Code, launch: Launch, variables: Variables): Code[] {
    const last = trace?.calls.findLast(({ values: [name] }) => name !== 'exit');
    if (!trace || !last || last.output !== 'stdout' || last.tested || inputGiven(trace, text)(last)?.length !== 0)
      return [];
    const { path, interpreter = '' } = launchesOf(trace, undefined).findLast(({ call }) => call === last) ?? {};
    if (path) return this.read(path, interpreter, variables);
    // The wrapper runs a script that only its caller names.
    const [name, ...others] = launch.call.values.slice(launch.index + 1).filter(isScriptName);
    const runsArgument = /\$\{?[1@]/.test(text) && last.words.some((word) => word.text.includes('$'));
    const starts =
      last.values[0] === 'exec' || languageOfCall(last) || last.values[1] === 'run' || !isKnown(last.values[0] ?? '');
    if (!name || others.length > 0 || !runsArgument || !starts) return [];
    const given = [this.project ?? '/', dirname(file)]
      .map((folder) => resolve(folder, name))
      .find((each) => this.disk.isFile(each));
    return given ? this.read(given, '', variables) : [];
  }

  private given({ traces, variables }: HookCommand): Code[] {
    return traces
      .flatMap(({ calls }) => calls.flatMap((call) => givenCode(call) ?? []))
      .flatMap(({ language, text }) =>
        language === 'shell' ? this.shell(undefined, text, variables) : this.programs.read(undefined, text, language),
      );
  }

  /** A command may name a script where its author keeps the repository, or from the hook file's folder. The copy counts. */
  private shippedCopy({ path, call, index }: Launch, hook: FoundHook): string | undefined {
    const { project, disk } = this;
    const written = call.words[index]?.text.replace(/["']/g, '') ?? '';
    const isElsewhere = /^(~|\$\{?HOME\b|\/|[A-Z]:|%USERPROFILE%)/.test(written);
    if (!project || hook.scope === 'user' || (path && disk.isFile(path))) return path;
    const parts = written.split(/[\\/]+/);
    const copies = isElsewhere
      ? parts.slice(1, -1).map((_, at) => join(project, ...parts.slice(at + 1)))
      : [join(dirname(hook.entryFile), ...parts)];
    return copies.find((copy) => isInside(project, copy) && disk.isFile(copy)) ?? path;
  }

  hookCode(hook: FoundHook, command: HookCommand): HookCode {
    const { variables } = command;
    const inline = shellCode(undefined, command.code, command.traces[0], this.disk);
    const modules: Code[] = [];
    const indirect = command.traces[0].calls.flatMap((call) => [
      ...launchInPython(call, this.project),
      ...launchInCmd(call, this.project),
    ]);
    const scripts = [...command.launches, ...indirect].flatMap((launch): Script[] => {
      const { interpreter } = launch;
      const file = this.shippedCopy(launch, hook);
      // An interpreter that is named by its path is a launch too, and not the hook's code.
      if (!file || languageOfProgram(file) || /^\/(usr\/)?s?bin\/|\/node_modules\//.test(file)) return [];
      const runner = interpreter ?? shebangProgram(shebangOf(sourceText(file, this.disk) ?? '') ?? []);
      const [code, ...imported] = this.read(file, runner, variables);
      if (!code) return [];
      modules.push(...imported, ...this.relayed(code, launch, variables));
      return [{ ...code, file, launch, runner }];
    });
    const own = [inline, ...this.given(command), ...scripts, ...modules];
    const all = [...own];
    for (const { imports, language } of all) {
      // A program's modules have already been read, as far as the analysis follows them.
      for (const { path } of language === 'shell' ? imports : [])
        if (path && !all.some(({ file }) => file === path)) all.push(...this.read(path, '', variables));
    }
    return { hook, command, inline, scripts, own, all, events: [hook.event], peers: [hook], isShared: false };
  }
}

/** The code of every hook that is a command. The code is parsed, and never run. */
export const hookCodes = memoised(({ hooks, disk, project }): HookCode[] => {
  const reader = new CodeReader(disk, project);
  const codes = hooks.flatMap((hook) => (hook.command ? reader.hookCode(hook, hook.command) : []));
  for (const sameCode of groupedBy(codes, ({ scripts, command }) => scripts.at(-1)?.file ?? command.code)) {
    const events = [...new Set(sameCode.map(({ hook }) => hook.event))];
    // A baseline's hook speaks one protocol, whichever client calls it.
    const protocols = new Set(sameCode.map(({ hook }) => hook.usesDialect && hook.client));
    const peers = sameCode.map(({ hook }) => hook);
    for (const each of sameCode) Object.assign(each, { events, peers, isShared: protocols.size > 1 });
  }
  return codes;
});

/** Whether a word is anywhere in the hook's code. Rules use this only to suppress a finding. */
export const mentions = ({ all }: HookCode, word: string) => all.some(({ bare }) => bare.includes(word));

/** The shell text that may redirect this code. For code that stands in the command, that is the text around it. */
export function textAround(code: Code, { inline }: HookCode): string {
  if (code === inline) return '';
  const words = code.file ? [] : (inline.trace?.calls.flatMap(({ words }) => words) ?? []);
  return words.reduce((rest, { text }) => (text.includes(' ') ? rest.replace(text, '') : rest), inline.bare);
}

export const looksUp = ({ all }: HookCode, key: string) => all.some(({ keys }) => keys.has(key));

const AGENTS = ['Claude Code', 'Codex', 'Copilot', 'Cursor', 'Gemini', 'OpenCode', 'Windsurf'];

/** Whether parts of the code may be for another agent than this hook's. */
export function servesOtherClients({ hook, all, isShared }: HookCode): boolean {
  // With a single reply, shared code gives each client the same.
  if (isShared && all.flatMap(({ replies }) => replies).filter(({ under }) => !under).length > 1) return true;
  const others = new RegExp(AGENTS.filter((name) => !CLIENTS[hook.client].title.includes(name)).join('|'), 'i');
  return all.some(({ bare }) => others.test(bare));
}

/** Whether the code asks which event it is on, and names one on which it is not registered. */
export function servesOtherEvents(hookCode: HookCode): boolean {
  const others = EVENT_NAMES.filter((event) => !hookCode.events.includes(event));
  return looksUp(hookCode, 'hook_event_name') && others.some((event) => mentions(hookCode, event));
}

/** What is judged over all of a script's registrations with one client is reported for the first of them. */
export const isFirstOfPeers = ({ hook, peers }: HookCode) =>
  peers.find(({ client }) => client === hook.client) === hook;

/** An event that is newer than hookctl may have any field, and may do anything with a hook's output. */
export const isOnKnownEvent = ({ client, event }: FoundHook) => Object.hasOwn(CLIENTS[client].events, event);

/** Such a script fails before its interpreter matters, so the rules about interpreters skip it. */
export function hasBrokenLineEnds({ text, language, launch }: Script): boolean {
  if (language === 'shell') return text.includes('\r\n');
  return !launch.interpreter && /^#!.*\r\n/.test(text);
}

/** A script's shebang, which counts only when the script is run directly. */
export const activeShebang = ({ launch, text }: Script) => (launch.interpreter ? undefined : shebangOf(text));

export const codeOfHook = (hook: FoundHook, context: DoctorContext) =>
  hookCodes(context).find((each) => each.hook === hook);
