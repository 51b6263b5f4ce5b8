import { defineRule } from '../rule.js';
import { type Flaw, isGuard, quote, simulatedFindings } from '../simulation/findings.js';
import { Guard, HARMLESS, isWatchful } from '../simulation/guard.js';
import { bash, type Probe } from '../simulation/payloads.js';
import { AFTER_OTHERS, missedChains, pathsFor, relativePaths } from '../simulation/probes/differences.js';
import { safeStarts } from '../simulation/probes/everyday.js';
import { instancesFor, readingsOf } from '../simulation/probes/instances.js';
import { CHAINED, EXCEPTION, FAMILIES, MEANT } from '../simulation/probes/spellings.js';
import { type Simulation, simulations } from '../simulation/simulation.js';

/** A guard, and whether another one stops what it misses. */
interface Subject {
  guard: Guard;
  simulation: Simulation;
  isCovered(probe: Probe): boolean;
}

const MOST_DERIVED = 8;

const shown = ({ tool, subject, content }: Probe) =>
  tool === 'Bash' ? quote(subject) : `${tool} ${content ? `with ${quote(content)}` : `of ${quote(subject)}`}`;

function gap({ guard, isCovered }: Subject, probe: Probe, harmless: Probe, spellings: Probe[], fix: string): Flaw[] {
  const objection = guard.objection(probe, harmless);
  if (!objection) return [];
  const { guesses, place, verb } = objection;
  const missed = spellings.filter((each) => guard.passes(each, guesses) && !isCovered(each));
  if (missed.length === 0) return [];
  return [{ place, problem: `${verb} ${shown(probe)}, but lets ${missed.map(shown).join(' and ')} pass`, fix }];
}

/** The same command, in a longer line. */
function inLine(subject: Subject, command: string, before: string, isThorough: boolean): Flaw[] {
  const { guard, simulation } = subject;
  const like = (line: string, fix: string) => gap(subject, bash(command), bash(before), [bash(line)], fix);
  const chained = like(`${before} && ${command}`, AFTER_OTHERS);
  if (chained.length > 0 || !isThorough) return chained;
  // A pattern that did not match on the way to the refusal may be an exception.
  const exceptions = simulation
    .tests(guard.legible(bash(command)))
    .flatMap(({ isMatch, pattern, subject: seen }) => (!isMatch && seen.includes(command) ? readingsOf(pattern) : []));
  const excepted = safeStarts().filter((start) => exceptions.some((regex) => regex.test(start)));
  return [
    ...like(`cd "my app" && ${command}`, 'Read the whole command with a JSON parser, since a quote in it is escaped.'),
    ...like(`cd app\n${command}`, 'Take a line break for the start of a command too.'),
    ...like(`${command} 2>&1 | tail -n 5`, 'Let the command end at &&, ; and | too, and read only its own options.'),
    ...excepted.slice(0, 2).flatMap((start) => like(`${start} && ${command}`, EXCEPTION)),
  ].slice(0, 1);
}

/** A pattern that spells out a command, and does not match it. */
function deadPatterns({ guard, simulation, isCovered }: Subject, instances: ReturnType<typeof instancesFor>): Flaw[] {
  const isLowered = simulation.tests(guard.legible(bash('ZZ Notes'))).some(({ subject }) => subject === HARMLESS);
  return [...instances].flatMap(([instance, test]) => {
    const hasCapitals = isLowered && /^[\w -]+$/.test(instance) && /[A-Z]/.test(instance);
    const command = Object.hasOwn(MEANT, instance) ? MEANT[instance] : hasCapitals && instance;
    if (!command) return [];
    const probe = guard.legible(bash(command));
    if (!guard.passes(probe) || isCovered(probe)) return [];
    const [answer] = simulation.answers(probe);
    const tries = simulation.tests(probe).filter(({ pattern }) => pattern === test.pattern);
    if (!answer || tries.length === 0 || tries.some(({ isMatch }) => isMatch)) return [];
    const isInJson = tries.every(({ subject }) => subject.startsWith('{'));
    if (hasCapitals && !tries.some(({ subject }) => subject === command.toLowerCase())) return [];
    return {
      place: simulation.placeOf(answer, test),
      problem: `has a pattern for ${quote(instance)} that does not match ${quote(command)}, so that command passes`,
      fix: hasCapitals
        ? 'The command was put in lower case, so try this pattern on the original.'
        : isInJson
          ? 'Take the command out of the JSON first.'
          : 'Try the pattern on that command. A \\b needs a letter on one side, and each \\s+ a space of its own.',
    };
  });
}

/** A call that the code would stop, and that its matcher or its `if` keeps from it. */
function filteredOut({ guard, simulation, isCovered }: Subject, probes: Probe[], harmless: Probe): Flaw[] {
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

function commandGaps(subject: Subject): Flaw[] {
  const { guard, simulation } = subject;
  if (!guard.readsCommands) return [];
  const families = FAMILIES.filter(({ about }) => about.test(simulation.text));
  const instances = new Map(
    [HARMLESS, 'git notes'].flatMap((line) => [
      ...instancesFor(simulation, guard.legible({ ...bash(line), isUnfiltered: true }), line, ' '),
    ]),
  );
  const derived = [...instances.keys()]
    .filter((text) => /^[a-zA-Z]{2,}( [\w./~-]{2,})*$/.test(text))
    .map((text) => (text.includes(' ') ? text : `${text} x`));
  const commands = [
    ...families.map(({ command }) => command),
    ...derived.filter((text) => /^[a-z]/.test(text)).slice(0, MOST_DERIVED),
  ];
  const stopped = [
    ...CHAINED.filter(({ about }) => about.test(simulation.text)),
    ...[...new Set(commands)].map((command) => ({ command, before: 'cd app' })),
  ].filter(({ command, before }) => guard.objection(bash(command), bash(before)));
  const spelt = families.flatMap(({ command, harmless, spellings, fix }) =>
    gap(subject, bash(command), bash(harmless), spellings.map(bash), fix),
  );
  const isNew = ({ place }: Flaw) => !spelt.some((other) => other.place.start === place.start);
  return [
    ...spelt,
    ...deadPatterns(subject, instances).filter(isNew),
    ...stopped.slice(0, MOST_DERIVED).flatMap(({ command, before }, at) => inLine(subject, command, before, at < 2)),
    ...filteredOut(subject, derived.map(bash), bash(HARMLESS)),
    // A gate may refuse only after more checks than the search follows.
    ...(isGuard(simulation) ? missedChains(simulation) : []),
  ];
}

/** The hook stops a change that one tool makes, and is not asked when the other tool makes it. */
function writerGaps(subject: Subject): Flaw[] {
  const { guard, simulation } = subject;
  const call = (tool: Probe['tool'], path = 'src/app.ts', content?: string) => ({
    tool,
    subject: `${simulation.project}/${path}`,
    content,
  });
  const isAsked = (tool: Probe['tool']) => simulation.answers(call(tool)).length > 0;
  if (isAsked('Write') === isAsked('Edit') || simulation.hookCode.hook.usesDialect) return [];
  const [seen, unseen] = isAsked('Edit') ? (['Edit', 'Write'] as const) : (['Write', 'Edit'] as const);
  // A guard of Write alone may be about new files only.
  if (seen === 'Write' && !simulation.text.includes('new_string')) return [];
  const contents = [...instancesFor(simulation, call(seen, undefined, HARMLESS), HARMLESS, ' ').keys()];
  const changes = [
    ...contents.slice(0, MOST_DERIVED).map((content) => call(seen, undefined, content)),
    ...pathsFor(simulation, seen).map((path) => call(seen, path)),
  ].filter((probe) => guard.objection(probe, call(seen)));
  return filteredOut(
    subject,
    changes.map((probe) => ({ ...probe, tool: unseen })),
    call(unseen),
  );
}

/** The hook is asked about several tools that write, and reads the fields of only one. */
function toolGaps(subject: Subject): Flaw[] {
  const { simulation } = subject;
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
  const isRead = () => simulation.tests(write(unseen, HARMLESS)).some((test) => test.subject.includes(HARMLESS));
  return [
    ...[...contents].slice(0, MOST_DERIVED).flatMap(([content]) => {
      const fix = 'Check both "content" and "new_string".';
      return isRead() ? [] : gap(subject, write(seen, content), write(seen, HARMLESS), [write(unseen, content)], fix);
    }),
    ...paths.flatMap((path) => {
      const notebook = (tool: Probe['tool']) => write(tool, undefined, path.replace(/[^/]*$/, 'a.ipynb'));
      return gap(subject, notebook('Write'), write('Write'), [notebook('NotebookEdit')], 'Read "notebook_path" too.');
    }),
  ];
}

const READS_FILE =
  /\b(e?grep|rg)\b[^\n<]*?\s"?\$\{?(\w*FILE|\w*FILE_?PATH)\b|\b(open|readFileSync)\(\s*\w*file_?path\b/i;

/** Before a change, the file still has its old text. */
function readsOldText({ simulation }: Subject): Flaw[] {
  const { text, hookCode, project } = simulation;
  const isForSecrets = /secret|password|api.?key|sk_live/i.test(text) && !/content|new_?str|\bgit\b/i.test(text);
  const asked = (tool: Probe['tool']) => simulation.answers({ tool, subject: `${project}/src/app.ts` }).length > 0;
  if (!isForSecrets || hookCode.hook.event !== 'PreToolUse' || asked('Read') || !asked('Write')) return [];
  return hookCode.own.flatMap((code) => {
    const start = code.bare.search(READS_FILE);
    if (start < 0 || /echo|printf/.test(code.bare.slice(code.bare.lastIndexOf('\n', start), start))) return [];
    const problem =
      'searches the file before it is changed, so a new secret passes, and the edit that removes an old one is stopped';
    return { place: { code, start }, problem, fix: 'Search "content" and "new_string" of the call.' };
  });
}

export const guardGap = defineRule({
  id: 'guard-gap',
  // A guard stops a call such as `git push --force`, and lets a usual spelling of it pass, such as `git push -f`, the
  // same command after `&&`, or a file's absolute path.
  description: 'A guard misses a usual spelling of the call that it is for',
  check: (context) =>
    simulatedFindings(context, isWatchful, (simulation) => {
      const { client } = simulation.hookCode.hook;
      const others = simulations(context).filter(
        (other) => other !== simulation && other.hookCode.hook.client === client && isGuard(other),
      );
      const subject = {
        guard: new Guard(simulation),
        simulation,
        isCovered: (probe: Probe) => others.some((other) => other.verdictOf(probe) === 'stops'),
      };
      const paths = isGuard(simulation) ? [...relativePaths(simulation), ...readsOldText(subject)] : [];
      return [...commandGaps(subject), ...paths, ...toolGaps(subject), ...writerGaps(subject)];
    }),
});
