import { defineRule } from '../rule.js';
import { type Flaw, isGuard, quote, simulatedFindings } from '../simulation/findings.js';
import { bash, type Probe } from '../simulation/payloads.js';
import { AFTER_OTHERS, missedChains, pathsFor, relativePaths } from '../simulation/probes/differences.js';
import { instancesFor } from '../simulation/probes/instances.js';
import { CHAINED, FAMILIES, MEANT } from '../simulation/probes/spellings.js';
import { type Simulation, simulations } from '../simulation/simulation.js';

/** A guard, and whether another one stops what it misses. */
interface Guard {
  simulation: Simulation;
  isCovered(probe: Probe): boolean;
}

const HARMLESS = 'zz notes';
const MOST_DERIVED = 8;

const shown = ({ tool, subject, content }: Probe) =>
  tool === 'Bash' ? quote(subject) : `${tool} ${content ? `with ${quote(content)}` : `of ${quote(subject)}`}`;

function gap({ simulation, isCovered }: Guard, probe: Probe, harmless: Probe, spellings: Probe[], fix: string): Flaw[] {
  const refusal = simulation.refusal(probe, harmless);
  if (!refusal) return [];
  const missed = spellings.filter(
    (each) => simulation.verdictOf(each, refusal.world.guesses) === 'passes' && !isCovered(each),
  );
  if (missed.length === 0) return [];
  const problem = `stops ${shown(probe)}, but lets ${missed.map(shown).join(' and ')} pass`;
  return [{ place: simulation.decider(refusal, harmless), problem, fix }];
}

/** The same command, later in a line. */
function laterInLine(guard: Guard, command: string, before: string, isThorough: boolean): Flaw[] {
  const after = (start: string, ...others: string[]) => [start, ...others].map((each) => bash(each + command));
  const chained = gap(guard, bash(command), bash(before), after(`${before} && `), AFTER_OTHERS);
  if (chained.length > 0 || !isThorough) return chained;
  const like = (start: string, fix: string) =>
    gap(guard, bash(`cd app && ${command}`), bash('cd app && ls'), after(start), fix);
  return [
    ...like('cd "my app" && ', 'Read the whole command with a JSON parser, since a quote in it is escaped.'),
    ...like('cd app\n', 'Take a line break for the start of a command too.'),
  ].slice(0, 1);
}

/** A pattern that spells out a command, and does not match it. */
function deadPatterns({ simulation, isCovered }: Guard, instances: ReturnType<typeof instancesFor>): Flaw[] {
  return Object.entries(MEANT).flatMap(([instance, command]) => {
    const test = instances.get(instance);
    const probe = bash(command);
    if (!test || simulation.verdictOf(probe) !== 'passes' || isCovered(probe)) return [];
    const [answer] = simulation.answers(probe);
    const tries = simulation.tests(probe).filter(({ pattern }) => pattern === test.pattern);
    if (!answer || tries.length === 0 || tries.some(({ isMatch }) => isMatch)) return [];
    const isInJson = tries.every(({ subject }) => subject.startsWith('{'));
    return {
      place: simulation.placeOf(answer, test),
      problem: `has a pattern for ${quote(instance)} that does not match ${quote(command)}, so that command passes`,
      fix: isInJson
        ? 'Take the command out of the JSON first.'
        : 'Try the pattern on that command. A \\b needs a letter on one side, and each \\s+ a space of its own.',
    };
  });
}

function commandGaps(guard: Guard): Flaw[] {
  const { simulation } = guard;
  if (!simulation.canFollow(bash(HARMLESS))) return [];
  const families = FAMILIES.filter(({ about }) => about.test(simulation.text));
  const instances = new Map(
    [HARMLESS, 'git notes'].flatMap((line) => [...instancesFor(simulation, bash(line), line, ' ')]),
  );
  const derived = [...instances.keys()]
    .filter((text) => /^[a-z]{2,}( [\w./~-]{2,})*$/.test(text))
    .map((text) => (text.includes(' ') ? text : `${text} x`));
  const stopped = [
    ...CHAINED.filter(({ about }) => about.test(simulation.text)),
    ...[...families.map(({ command }) => command), ...derived.slice(0, MOST_DERIVED)].map((command) => ({
      command,
      before: 'cd app',
    })),
  ].filter(({ command, before }) => simulation.refusal(bash(command), bash(before)));
  const spelt = families.flatMap(({ command, harmless, spellings, fix }) =>
    gap(guard, bash(command), bash(harmless), spellings.map(bash), fix),
  );
  const isNew = ({ place }: Flaw) => !spelt.some((other) => other.place.start === place.start);
  return [
    ...spelt,
    ...deadPatterns(guard, instances).filter(isNew),
    ...stopped.flatMap(({ command, before }, at) => laterInLine(guard, command, before, at < 2)),
    // A gate may refuse only after more checks than the search follows.
    ...missedChains(simulation),
  ];
}

/** The hook is asked about several tools that write, and reads the fields of only one. */
function toolGaps(guard: Guard): Flaw[] {
  const { simulation } = guard;
  const { project, text, hookCode } = simulation;
  const names = (tool: string) => hookCode.hook.matcher?.split('|').includes(tool);
  const write = (tool: Probe['tool'], content?: string, path = 'src/app.ts') => ({
    tool,
    subject: `${project}/${path}`,
    content,
  });
  const [seen, unseen] = /new_string/.test(text) ? (['Edit', 'Write'] as const) : (['Write', 'Edit'] as const);
  const contents = names(seen) && names(unseen) ? instancesFor(simulation, write(seen, HARMLESS), HARMLESS, ' ') : [];
  const paths = names('NotebookEdit') && !text.includes('notebook_path') ? pathsFor(simulation, 'Write') : [];
  const isRead = () => simulation.tests(write(unseen, HARMLESS)).some(({ subject }) => subject.includes(HARMLESS));
  return [
    ...[...contents].slice(0, MOST_DERIVED).flatMap(([content]) => {
      const fix = 'Check both "content" and "new_string".';
      return isRead() ? [] : gap(guard, write(seen, content), write(seen, HARMLESS), [write(unseen, content)], fix);
    }),
    ...paths.flatMap((path) => {
      const notebook = (tool: Probe['tool']) => write(tool, undefined, path.replace(/[^/]*$/, 'a.ipynb'));
      return gap(guard, notebook('Write'), write('Write'), [notebook('NotebookEdit')], 'Read "notebook_path" too.');
    }),
  ];
}

export const guardGap = defineRule({
  id: 'guard-gap',
  // A guard stops a call such as `git push --force`, and lets a usual spelling of it pass, such as `git push -f`, the
  // same command after `&&`, or a file's absolute path.
  description: 'A guard misses a usual spelling of the call that it is for',
  check: (context) =>
    simulatedFindings(context, isGuard, (simulation) => {
      const { client } = simulation.hookCode.hook;
      const others = simulations(context).filter(
        (other) => other !== simulation && other.hookCode.hook.client === client && isGuard(other),
      );
      const guard = {
        simulation,
        isCovered: (probe: Probe) => others.some((other) => other.verdictOf(probe) === 'stops'),
      };
      return [...commandGaps(guard), ...relativePaths(simulation), ...toolGaps(guard)];
    }),
});
