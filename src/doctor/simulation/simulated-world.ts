// One run of a hook: the programs that it starts, and the guesses that were made on the way.

import { basename, resolve } from '../../support/path.js';
import { isCheck } from '../analysis/checks.js';
import { CMD, type HookCode } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { interpret, type Sources } from './interpreters.js';
import { toolNamed } from './tools/index.js';
import { type Result, UNKNOWN_RESULT } from './tools/tool.js';
import { type Ending, isKnown, type Place, type Process, UNKNOWN, Unsupported, type World } from './world.js';

export type Guesses = ReadonlyMap<string, boolean>;
export type Test = Parameters<World['tested']>[0];

/** What all runs of one hook share. */
export interface Setting {
  hookCode: HookCode;
  project: string;
  sources: Sources;
}

const MOST_STEPS = 50_000;
/** Set in every session. Any other variable is taken to be unset, as it is by default. */
const ALWAYS_SET = /^(PATH|USER|LOGNAME|SHELL|LANG|TERM|HOSTNAME|CLAUDECODE)$/;
/** These leave stdin alone, as checks do. What any other unknown program makes of a payload cannot be followed. */
const IGNORES_INPUT = /^(git|date|mktemp|touch|rm|ls|find|stat|whoami|id|hostname|chmod|cp|mv|tput)$/;

export class SimulatedWorld implements World {
  readonly guesses = new Map<string, boolean>();
  /** What each guess is about, whatever went before it. */
  readonly questions = new Map<string, string>();
  readonly tests: Test[] = [];
  readonly starts: { words: readonly string[]; place: Place }[] = [];
  /** Where each piece of inline code stands in the code that started it. */
  private readonly origins = new Map<Code, Place>();
  /** All that unknown programs were given. Two runs share a guess about unknown text only if they agree in this. */
  private trail = '';
  steps = 0;

  constructor(
    private readonly setting: Setting,
    readonly payload: string,
    private readonly given: Guesses,
  ) {}

  guess(question: string, _place: Place, isAboutPayload: boolean): boolean {
    const key = [question, isKnown(question) ? '' : this.trail, isAboutPayload ? this.payload : ''].join('\n');
    const answer = this.given.get(key) ?? true;
    this.guesses.set(key, answer);
    this.questions.set(key, question);
    return answer;
  }

  /** Whether a run that is given these guesses would be this one again. */
  follows(given: Guesses): boolean {
    for (const [key, answer] of this.guesses) if (answer !== (given.get(key) ?? true)) return false;
    return true;
  }

  tested(test: Test): void {
    this.tests.push(test);
  }

  started(words: readonly string[], place: Place): void {
    this.starts.push({ words, place });
    this.trail += `${words.join(' ')}\n`;
  }

  variable(name: string): string | undefined {
    const { hookCode, project } = this.setting;
    const value = name === 'PWD' ? project : hookCode.command.variables.get(name);
    // The project of a published plugin is not known, and any will do.
    if (value !== undefined) return name.endsWith('_PROJECT_DIR') ? project : value;
    return ALWAYS_SET.test(name) ? UNKNOWN : undefined;
  }

  file(path: string): string | undefined {
    const { project, sources } = this.setting;
    const roots = [project, this.variable('CLAUDE_PLUGIN_ROOT') ?? project];
    const isWritten = this.starts.some(
      ({ words: [name, target = ''] }) => name === '>' && resolve(project, target) === path,
    );
    return isWritten ? undefined : sources.data(resolve(project, path), roots);
  }

  step(): void {
    if (++this.steps > MOST_STEPS) throw new Unsupported('too many steps');
  }

  /** The place in a file, or in the hook's command, that holds a place in inline code. */
  outermost(place: Place): Place {
    const origin = this.origins.get(place.code);
    if (!origin) return place;
    const line = /.*/.exec(place.code.text.slice(place.start))?.[0] ?? '';
    return this.outermost({ ...origin, start: Math.max(origin.start, origin.code.text.indexOf(line, origin.start)) });
  }

  run(words: readonly string[], process: Process, place: Place): Ending {
    this.step();
    const [program = '', ...args] = words;
    const name = basename(program);
    if (name === 'timeout' && /^\d/.test(args[0] ?? '')) return this.run(args.slice(1), process, place);
    if (CMD.test(`${name} ${args[0]}`)) return this.run(args.slice(1), process, place);
    if (name === 'env' && /^[^-]/.test(args[0] ?? '')) {
      const [, key, value = ''] = /^(\w+)=(.*)/s.exec(args[0] ?? '') ?? [];
      if (!key) return this.run(args, process, place);
      return this.run([name, ...args.slice(1)], { ...process, env: { ...process.env, [key]: value } }, place);
    }
    const script = this.setting.sources.scriptOf(words, process);
    if (script) {
      if (!script.code.file) this.origins.set(script.code, place);
      return interpret(script, process, this);
    }
    const question = `${words.join(' ')} succeeds with ${process.stdin.text}${UNKNOWN}`;
    const result = toolNamed(name)?.(args, { process, world: this, place }) ?? this.unknown(words, process, place);
    const { text, status } = typeof result === 'string' ? { text: result, status: 0 } : result;
    if (text) process.stdout({ text, place });
    if (status !== undefined) return { status, place };
    if (toolNamed(name)) this.trail += question;
    const succeeds = () => this.guess(question, place, false);
    return {
      place,
      isGuessed: true,
      get status() {
        return succeeds() ? 0 : 1;
      },
    };
  }

  private unknown(words: readonly string[], { stdin }: Process, place: Place): Result {
    const [program = ''] = words;
    if (/^git (-C \S+ )?rev-parse --show-toplevel$/.test(words.join(' '))) return `${this.setting.project}\n`;
    const ignoresInput = () =>
      IGNORES_INPUT.test(basename(program)) || (isCheck(words) && !words.some((word) => /^-(-stdin|$)/.test(word)));
    if (stdin.text.replaceAll(UNKNOWN, '').trim() && !ignoresInput()) throw new Unsupported(`${program} with input`);
    this.started(words, place);
    return UNKNOWN_RESULT;
  }
}
