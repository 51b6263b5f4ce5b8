// Asks one hook about probes, and reads its answers as its client would.

import { readOutput } from '../../clients/canonical/output.js';
import type { Reading } from '../../clients/types/runtime.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { type DoctorContext, memoised } from '../context.js';
import { Sources } from './interpreters.js';
import { type Outcome, outcomesOf } from './outcomes.js';
import { dialectOf, type Probe, payloadOf } from './payloads.js';
import type { Guesses, Setting, Test } from './simulated-world.js';
import type { Place } from './world.js';

/** What a hook does with a probe in one world. */
export interface Answer extends Outcome, Reading {
  /** The hook blocks the call, or has the user asked. */
  stops: boolean;
}

const NO_GUESSES: Guesses = new Map();

export class Simulation implements Setting {
  readonly sources: Sources;
  readonly project: string;
  /** All of the hook's code, without its comments. */
  readonly text: string;
  private readonly known = new Map<string, (Answer | undefined)[]>();

  constructor(
    readonly hookCode: HookCode,
    { disk, project }: DoctorContext,
  ) {
    this.sources = new Sources(disk, hookCode.all);
    this.project = project ?? '/home/me/project';
    this.text = hookCode.all.map(({ bare }) => bare).join('\n');
  }

  /** One for each world, and none if the hook is not asked. Undefined stands for a world that cannot be followed. */
  answers(probe: Probe, given = NO_GUESSES): (Answer | undefined)[] {
    const { hook } = this.hookCode;
    const key = JSON.stringify([probe, [...given]]);
    const known = this.known.get(key);
    if (known) return known;
    const payload = payloadOf(hook, probe, this.project);
    if (!payload) return [];
    const answers = [...outcomesOf(this, JSON.stringify(payload), given)].map((outcome) => {
      if (!outcome) return undefined;
      const reading = (dialectOf(hook)?.read ?? readOutput)(hook.event, outcome.output, payload);
      const { decision, halt } = reading.verdict;
      return { ...outcome, ...reading, stops: decision === 'deny' || decision === 'ask' || halt !== undefined };
    });
    this.known.set(key, answers);
    return answers;
  }

  /** What happens in every world that agrees with `given`. A failure of the hook is another rule's matter, and is unclear. */
  verdictOf(probe: Probe, given?: Guesses): 'stops' | 'passes' | 'unclear' {
    const answers = this.answers(probe, given);
    if (answers.length === 0) return 'passes';
    if (answers.every((each) => each?.stops && !each.ending.crash)) return 'stops';
    const passes = (each?: Answer) => each && !each.stops && each.output.code === 0 && !each.malformed;
    return answers.every(passes) ? 'passes' : 'unclear';
  }

  /** False when the hook is asked about a probe, and no world can be followed. Others like it are then not worth trying. */
  canFollow(probe: Probe): boolean {
    const answers = this.answers(probe);
    return answers.length === 0 || answers.some(Boolean);
  }

  /** The answer in a world where the hook stops `probe`, and lets `control` pass. */
  refusal(probe: Probe, control: Probe): Answer | undefined {
    return this.answers(probe).find(
      (each) => each?.stops && !each.ending.crash && this.verdictOf(control, each.world.guesses) === 'passes',
    );
  }

  /** The tests that the hook makes with a probe, in any world. */
  tests(probe: Probe, given?: Guesses): Test[] {
    return this.answers(probe, given).flatMap((each) => each?.world.tests ?? []);
  }

  /** Where a test's pattern is written, which may be in a list far from the test. */
  placeOf({ world }: Outcome, { pattern, place }: Pick<Test, 'pattern' | 'place'>): Place {
    const { code, start } = world.outermost(place);
    const at = pattern.length > 3 ? code.bare.indexOf(pattern) : -1;
    return { code, start: at >= 0 && at === code.bare.lastIndexOf(pattern) ? at : start };
  }

  /** The last test that matched for this answer, and did not for `other`. Without one, where the hook ended. */
  decider(answer: Answer, other: Probe): Place {
    const shared = new Set(
      this.tests(other, answer.world.guesses).flatMap((each) => (each.isMatch ? each.pattern : [])),
    );
    const test = answer.world.tests.findLast(
      ({ isMatch, pattern, subject }) =>
        isMatch && !shared.has(pattern) && !/^(\d*|true|false|deny|block|ask)$/i.test(subject),
    );
    return this.placeOf(answer, test ?? { pattern: '', place: answer.ending.place });
  }
}

/** A hook with an `if` sees only some calls, and PowerShell is not simulated. */
export const simulations = memoised((context: DoctorContext) =>
  hookCodes(context)
    .filter(({ hook, command }) => !hook.fields.if && !command.inPowerShell)
    .map((hookCode) => new Simulation(hookCode, context)),
);
