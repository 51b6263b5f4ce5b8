// What a hook does for one spelling of a call and not for another, whether it blocks or only acts.

import { isToolEvent } from '../../../model/events.js';
import { type Flaw, quote } from '../findings.js';
import { bash, type Probe } from '../payloads.js';
import type { Answer, Simulation } from '../simulation.js';
import { instancesFor } from './instances.js';
import { CHAINED } from './spellings.js';

const MOST_PATHS = 10;
const PLAIN_FILE = 'zz.zz';

export const AFTER_OTHERS =
  'Look for the command after &&, ; and | too, or use a gate, which reads each command of a line.';

/** The file tool about which the hook is asked. */
export const fileToolOf = (simulation: Simulation) =>
  (['Write', 'Edit', 'Read'] as const).find((tool) => simulation.answers({ tool, subject: PLAIN_FILE }).length > 0);

const deedsIn = ({ world, stdout, output }: Answer) => [
  `${output.code} ${output.stderr !== ''}`,
  ...[...world.starts, ...stdout].map(({ place: { code, start } }) => `${code.file} ${start}`),
];

/** All that the hook may do with a probe, by where it does it. Undefined when that cannot be followed. */
function deedsOf(simulation: Simulation, probe: Probe): Set<string> | undefined {
  const answers = simulation.answers(probe);
  if (!answers.every((each) => each !== undefined) || answers.some(({ ending }) => ending.crash)) return undefined;
  return new Set(answers.flatMap(deedsIn));
}

function isAlike(simulation: Simulation, a: Probe, b: Probe): boolean | undefined {
  const [first, second] = [a, b].map((probe) => deedsOf(simulation, probe));
  return first && second && first.size === second.size && [...first].every((deed) => second.has(deed));
}

/** Paths from the project's root that the hook's patterns seem to be for. */
export function pathsFor(simulation: Simulation, tool: Probe['tool']): string[] {
  const instances = (subject: string) => [...instancesFor(simulation, { tool, subject }, subject, 'x').keys()];
  const texts = instances(PLAIN_FILE);
  const ending =
    [...texts, simulation.text]
      .map((text) => /\*\.\w+|^x?\.\w+$/.exec(text)?.[0])
      .find(Boolean)
      ?.replace(/^[x*]/, '') ?? '';
  return [...texts, ...(ending ? instances(`zz${ending}`) : [])]
    .filter((text) => /^\.?\w[\w./-]*$/.test(text) && /[./]/.test(text) && !text.includes('..'))
    .map((text) => text.replace(/\/x?$/, `/x${ending}`))
    .slice(0, MOST_PATHS);
}

/** A pattern for a path from the project's root, tried on the absolute path that the client sends. */
export function relativePaths(simulation: Simulation): Flaw[] {
  const { project, text, hookCode } = simulation;
  const { usesDialect, event } = hookCode.hook;
  // Other clients' tools may be given either kind of path.
  const tool = /file_?path/i.test(text) && !(usesDialect && isToolEvent(event)) && fileToolOf(simulation);
  if (!tool) return [];
  return pathsFor(simulation, tool).flatMap((path) => {
    const at = (subject: string): Probe => ({ tool, subject });
    const [absolute, other] = [`${project}/${path}`, path.replace(/^\.?[^./]+/, 'zz')];
    const answer = simulation.answers(at(path))[0];
    const matched = simulation.tests(at(path)).filter(({ isMatch, subject }) => isMatch && subject === path);
    const test =
      matched.length > 0 &&
      simulation
        .tests(at(absolute))
        .find(
          (each) =>
            !each.isMatch && each.subject === absolute && matched.some(({ pattern }) => pattern === each.pattern),
        );
    if (!answer || !test || isAlike(simulation, at(path), at(other)) !== false) return [];
    if (isAlike(simulation, at(path), at(absolute)) !== false) return [];
    if (!isAlike(simulation, at(absolute), at(`${project}/${other}`))) return [];
    return {
      place: simulation.placeOf(answer, test),
      problem: `tests for a relative path such as ${quote(path)}, but the client sends an absolute one, so that test never matches`,
      fix: "Take the project's folder off the path first, or let the pattern start at any slash.",
    };
  });
}

/** A hook that acts on a command only at the start of a line. */
export function missedChains(simulation: Simulation): Flaw[] {
  return CHAINED.flatMap(({ about, command, before }) => {
    if (!about.test(simulation.text)) return [];
    const line = `${before} && ${command}`;
    const usual = deedsOf(simulation, bash(before));
    const answer =
      usual && simulation.answers(bash(command)).find((each) => each && deedsIn(each).some((deed) => !usual.has(deed)));
    if (!answer || answer.ending.crash) return [];
    // A hook that has a case for the first command may give one answer for each line.
    if (!isAlike(simulation, bash(line), bash(before)) || !isAlike(simulation, bash(before), bash('zz'))) return [];
    const problem = `acts on ${quote(command)}, but not on ${quote(line)}`;
    return { place: simulation.decider(answer, bash(line)), problem, fix: AFTER_OTHERS };
  });
}
