// What a guard means to do with a call. Its patterns can be judged even where another fault keeps its refusal from working.

import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { guardsCall } from '../analysis/blocking.js';
import { shellNamesOf } from '../analysis/tool-names.js';
import { isGuard } from './findings.js';
import { bash, type Probe } from './payloads.js';
import type { Guesses } from './simulated-world.js';
import type { Answer, Simulation } from './simulation.js';

/** From the weakest. To object is to refuse in a way that the client does not follow. */
const REACTIONS = ['passes', 'warns about', 'asks about', 'objects to', 'stops'] as const;
const rank = (reaction: (typeof REACTIONS)[number]) => REACTIONS.indexOf(reaction);

export const HARMLESS = 'zz notes';

/** A guard, or a hook that looks for dangerous commands or secrets and does not stop them. */
export const isWatchful = (simulation: Simulation) =>
  isGuard(simulation) ||
  (guardsCall(simulation.hookCode.hook) && /-rf\b|--force|--hard|\bsudo\b|password/.test(simulation.text));

function reactionIn({ stops, verdict, ending: { place }, output: { code, stdout, stderr } }: Answer) {
  if (stops) return verdict.decision === 'ask' ? 'asks about' : 'stops';
  // A guard that ends with `grep … && exit 2` fails without a word on each call that it lets pass.
  const isMeant = `${stdout}${stderr}`.trim() || /^[\w.]*(exit|return|raise)/.test(place.code.text.slice(place.start));
  if ((code !== 0 && isMeant) || /"(deny|block)"/.test(stdout)) return 'objects to';
  return /\b(warning|caution|dangerous)\b|⚠/i.test(stdout + stderr) ? 'warns about' : 'passes';
}

export class Guard {
  /** Set when the hook looks for the command or the tool under a name that its client does not use. */
  private readonly misreads: Pick<Probe, 'hasAllNames' | 'toolName'> | undefined;

  /** The hook is asked about some commands, and can be followed. */
  readonly readsCommands: boolean;

  constructor(readonly simulation: Simulation) {
    const sees = (probe: Probe) => simulation.tests(probe).some(({ subject }) => subject.includes(HARMLESS));
    const probe = { ...bash(HARMLESS), isUnfiltered: true };
    const { event, matcher } = simulation.hookCode.hook;
    // The matcher of a client's own event for commands is about the command, as an `if` is.
    const mayBeAsked = !isToolEvent(event) || matches(matcher, 'Bash') || simulation.answers(bash(HARMLESS)).length > 0;
    this.readsCommands = mayBeAsked && simulation.answers(probe).some(Boolean);
    const toolNames = this.readsCommands && !sees(probe) ? [undefined, ...shellNamesOf(simulation.hookCode)] : [];
    this.misreads = toolNames
      .map((toolName) => ({ hasAllNames: true, toolName }))
      .find((names) => sees({ ...probe, ...names }));
  }

  /** The probe in the form in which the hook gets to see it. */
  legible(probe: Probe): Probe {
    return this.misreads && probe.tool === 'Bash' ? { ...probe, ...this.misreads } : probe;
  }

  /** The rank of the reaction in each world, which is NaN where the hook fails or cannot be followed. */
  private ranks(probe: Probe, given?: Guesses): number[] {
    const answers = this.simulation.answers(this.legible(probe), given);
    const isClear = (answer: Answer) => !answer.ending.crash && (!answer.malformed || reactionIn(answer) !== 'passes');
    return answers.length === 0 ? [0] : answers.map((each) => (each && isClear(each) ? rank(reactionIn(each)) : NaN));
  }

  passes(probe: Probe, given?: Guesses): boolean {
    return this.ranks(probe, given).every((each) => each === 0);
  }

  /** In every world, the hook at least has the user asked. */
  refuses(probe: Probe, given?: Guesses): boolean {
    return this.ranks(probe, given).every((each) => each >= rank('asks about'));
  }

  /** A world in which the hook is stricter with `probe` than with `control`. */
  objection(probe: Probe, control: Probe) {
    const { simulation } = this;
    for (const answer of simulation.answers(this.legible(probe))) {
      const reaction = answer && !answer.ending.crash ? reactionIn(answer) : 'passes';
      if (!answer || reaction === 'passes') continue;
      const { guesses } = answer.world;
      if (!this.ranks(control, guesses).every((each) => each < rank(reaction))) continue;
      const place = simulation.decider(answer, this.legible(control));
      return { answer, guesses, place, verb: this.misreads ? 'matches' : reaction };
    }
    return undefined;
  }
}
