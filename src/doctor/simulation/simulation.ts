// Asks one hook about probes, and reads its answers as its client would.

import { readOutput } from '../../clients/canonical/output.js';
import type { Reading } from '../../clients/types/runtime.js';
import { withinDeadline } from '../../support/deadline.js';
import type { JsonObject } from '../../support/json.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { type DoctorContext, memoised } from '../context.js';
import { otherHostOf } from '../hooks.js';
import { Sources } from './interpreters.js';
import { type Outcome, outcomesOf, type Run, runIn } from './outcomes.js';
import { dialectOf, type Probe, payloadOf } from './payloads.js';
import type { Guesses, Setting, Test } from './simulated-world.js';
import type { Place } from './world.js';

/** What a hook does with a probe in one world. */
export interface Answer extends Outcome, Reading {
  /** The hook blocks the call, or has the user asked. */
  stops: boolean;
}

const NO_GUESSES: Guesses = new Map();
/** What all runs of one hook may take together: the first of each search, and those in which a guess is turned. */
const MOST_STEPS = { first: 3_000_000, turned: 150_000 };
/** Steps bound a world's work far below this, so only a regex that backtracks without end meets it. */
const WATCHDOG_MS = 4000;

let isWatched = false;
let running: Simulation | undefined;
let worldsRun = 0;

/**
 * Each watchdog is a thread, so work that runs many worlds should start one for all. Finished worlds are kept, so work
 * that is only slow is taken up again. A hook hangs when a whole period has finished none.
 */
export function watched<T>(work: () => T): T | undefined {
  if (isWatched) return work();
  const before = worldsRun;
  const again = () => {
    isWatched = false;
    if (worldsRun === before) {
      if (!running || running.hangs) return undefined;
      running.hangs = true;
    }
    return watched(work);
  };
  isWatched = true;
  try {
    return withinDeadline<T | undefined>(work, again, WATCHDOG_MS);
  } finally {
    isWatched = false;
  }
}

export class Simulation implements Setting {
  readonly sources: Sources;
  readonly project: string;
  /** All of the hook's code, without its comments. */
  readonly text: string;
  hangs = false;
  private isCutShort = false;
  private readonly steps = { first: 0, turned: 0 };
  private readonly asked = new Map<string, { payload?: JsonObject; runs: Run[] }>();
  private readonly readings = new Map<Outcome, Answer>();

  constructor(
    readonly hookCode: HookCode,
    { disk, project }: DoctorContext,
  ) {
    this.sources = new Sources(disk, hookCode.all);
    this.project = project ?? '/home/me/project';
    this.text = hookCode.all.map(({ bare }) => bare).join('\n');
  }

  /** Why some worlds were not run. */
  get givenUp(): string | undefined {
    if (this.hangs) return 'one of its regexes takes too long';
    return this.isCutShort ? 'following it takes too many steps' : undefined;
  }

  private run(payload: JsonObject, runs: Run[], fixed: Guesses, kind: keyof typeof MOST_STEPS): Run | undefined {
    const known = runs.find(({ world }) => world.follows(fixed));
    if (known) return known;
    const isSpent = this.steps[kind] > MOST_STEPS[kind];
    this.isCutShort ||= isSpent;
    if (isSpent || this.hangs) return undefined;
    running = this;
    const run = watched(() => (this.hangs ? undefined : runIn(this, JSON.stringify(payload), fixed)));
    if (!run) return undefined;
    runs.push(run);
    worldsRun += 1;
    this.steps[kind] += run.world.steps;
    return run;
  }

  private read(outcome: Outcome, payload: JsonObject): Answer {
    const { hook } = this.hookCode;
    const readBy = (read: typeof readOutput): Answer => {
      const reading = read(hook.event, outcome.output, payload);
      const { decision, halt } = reading.verdict;
      return { ...outcome, ...reading, stops: decision === 'deny' || decision === 'ask' || halt !== undefined };
    };
    const own = readBy(dialectOf(hook)?.read ?? readOutput);
    // The other host reads a refusal as Claude Code does.
    const other = !own.stops && hook.isForEitherHost && otherHostOf(hook) ? readBy(readOutput) : undefined;
    const answer = other?.stops ? other : own;
    this.readings.set(outcome, answer);
    return answer;
  }

  /** Runs each world only when it is asked for, and only once. */
  private *search(probe: Probe, given = NO_GUESSES): Generator<Answer | undefined> {
    const key = JSON.stringify(probe);
    const asked = this.asked.get(key) ?? { payload: payloadOf(this.hookCode.hook, probe, this.project), runs: [] };
    this.asked.set(key, asked);
    const { payload, runs } = asked;
    if (!payload) return;
    const run = (fixed: Guesses) => this.run(payload, runs, fixed, fixed === given ? 'first' : 'turned');
    for (const outcome of outcomesOf(run, given))
      yield outcome && (this.readings.get(outcome) ?? this.read(outcome, payload));
  }

  /** One for each world, and none if the hook is not asked. Undefined stands for a world that cannot be followed. */
  answers(probe: Probe, given?: Guesses): (Answer | undefined)[] {
    return [...this.search(probe, given)];
  }

  /** What happens in every world that agrees with `given`. A failure of the hook is another rule's matter, and is unclear. */
  verdictOf(probe: Probe, given?: Guesses): 'stops' | 'passes' | 'unclear' {
    let verdict: 'stops' | 'passes' | undefined;
    for (const each of this.search(probe, given)) {
      if (!each || (each.stops ? each.ending.crash : each.output.code !== 0 || each.malformed)) return 'unclear';
      verdict ??= each.stops ? 'stops' : 'passes';
      if (each.stops !== (verdict === 'stops')) return 'unclear';
    }
    return verdict ?? 'passes';
  }

  /** False when the hook is asked about a probe, and no world can be followed. Others like it are then not worth trying. */
  canFollow(probe: Probe): boolean {
    let isAsked = false;
    for (const each of this.search(probe)) {
      if (each) return true;
      isAsked = true;
    }
    return !isAsked;
  }

  /** The answer in a world where the hook stops `probe`, and lets `control` pass. */
  refusal(probe: Probe, control: Probe): Answer | undefined {
    for (const each of this.search(probe))
      if (each?.stops && !each.ending.crash && this.verdictOf(control, each.world.guesses) === 'passes') return each;
    return undefined;
  }

  /** The tests that the hook makes with a probe, in any world. */
  tests(probe: Probe, given?: Guesses): Test[] {
    return this.answers(probe, given).flatMap((each) => each?.world.tests ?? []);
  }

  /** Where a test's pattern is written, which may be in a list far from the test. */
  placeOf({ world }: Outcome, { pattern, place }: Pick<Test, 'pattern' | 'place'>): Place {
    const { code, start } = world.outermost(place);
    const isThereOnce = (text: string) => code.bare.split(text).length === 2;
    const written = pattern.length > 3 && [pattern, `"${pattern}"`, `'${pattern}'`].find(isThereOnce);
    return { code, start: written ? code.bare.indexOf(written) : start };
  }

  /**
   * The last test that came out the other way for `other`, or else the last that matched only for this answer. Without
   * one, where the hook ended.
   */
  decider(answer: Answer, other: Probe): Place {
    const others = this.tests(other, answer.world.guesses);
    const tried = new Set(others.map(({ pattern }) => pattern));
    const shared = new Set(others.map(({ isMatch, pattern }) => `${isMatch} ${pattern}`));
    const isConstant = (subject: string, { code }: Place) =>
      code.text.includes(subject) && !answer.world.payload.toLowerCase().includes(subject.toLowerCase());
    const own = answer.world.tests.filter(
      ({ isMatch, pattern, subject, place }) =>
        !shared.has(`${isMatch} ${pattern}`) &&
        !isConstant(subject, place) &&
        !/^(\d*|true|false|deny|block|ask)$/i.test(subject),
    );
    const test = own.findLast(({ pattern }) => tried.has(pattern)) ?? own.findLast(({ isMatch }) => isMatch);
    return this.placeOf(answer, test ?? { pattern: '', place: answer.ending.place });
  }
}

/** PowerShell is not simulated. */
export const simulations = memoised((context: DoctorContext) =>
  hookCodes(context)
    .filter(({ command }) => !command.inPowerShell)
    .map((hookCode) => new Simulation(hookCode, context)),
);
