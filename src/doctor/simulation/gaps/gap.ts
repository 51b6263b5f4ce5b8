// A gap is a call that a guard lets pass, although it stops one that does the same.

import { type Flaw, quote } from '../findings.js';
import type { Guard } from '../guard.js';
import type { Probe } from '../payloads.js';
import { RARE_SPELLING } from '../probes/spellings.js';
import type { Simulation } from '../simulation.js';

/** A guard, and whether another one stops what it misses. */
export interface Subject {
  guard: Guard;
  simulation: Simulation;
  isCovered(probe: Probe): boolean;
}

export const MOST_DERIVED = 8;

const shown = ({ tool, subject, content }: Probe) =>
  tool === 'Bash' ? quote(subject) : `${tool} ${content ? `with ${quote(content)}` : `of ${quote(subject)}`}`;

export function gap(
  { guard, simulation, isCovered }: Subject,
  probe: Probe,
  harmless: Probe,
  spellings: Probe[],
  fix: string,
): Flaw[] {
  const objection = guard.objection(probe, harmless);
  if (!objection) return [];
  const { answer, guesses, verb } = objection;
  const missed = spellings.filter((each) => guard.passes(each, guesses) && !isCovered(each));
  if (!missed[0]) return [];
  const place = simulation.decider(answer, guard.legible(missed[0]));
  const problem = `${verb} ${shown(probe)}, but lets ${missed.map(shown).join(' and ')} pass`;
  return [{ place, problem, fix, isHarmless: missed.every(({ subject }) => RARE_SPELLING.test(subject)) }];
}

/** A call that the code would stop, and that its matcher or its `if` keeps from it. */
export function filteredOut({ guard, simulation, isCovered }: Subject, probes: Probe[], harmless: Probe): Flaw[] {
  const unfiltered = (probe: Probe) => ({ ...probe, isUnfiltered: true });
  const missed = probes.find(
    (probe) =>
      simulation.answers(probe).length === 0 &&
      guard.objection(unfiltered(probe), unfiltered(harmless)) &&
      !isCovered(probe),
  );
  if (!missed) return [];
  const { inline, hook } = simulation.hookCode;
  const filter = hook.fields.if ? '"if"' : 'matcher';
  const problem = `has code for ${shown(missed)}, but its ${filter} leaves that call out`;
  return [{ place: { code: inline, start: 0 }, problem, fix: `Widen the ${filter} to all that the script looks for.` }];
}
