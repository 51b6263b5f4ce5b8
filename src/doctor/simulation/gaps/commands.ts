// The gaps in a guard of commands.

import { type Flaw, isGuard, quote } from '../findings.js';
import { HARMLESS } from '../guard.js';
import { bash } from '../payloads.js';
import { AFTER_OTHERS, missedChains } from '../probes/differences.js';
import { safeStarts } from '../probes/everyday.js';
import { instancesFor, readingsOf } from '../probes/instances.js';
import { BEFORE_OTHERS, CHAINED, EXCEPTION, FAMILIES, MEANT } from '../probes/spellings.js';
import { filteredOut, gap, MOST_DERIVED, type Subject } from './gap.js';

const OUT_OF_JSON = 'Take the command out of the JSON first, where quotes stand around it.';

/** The same command, in a longer line. */
function inLine(subject: Subject, command: string, before: string, isThorough: boolean): Flaw[] {
  const { guard, simulation } = subject;
  const like = (line: string, fix: string) => gap(subject, bash(command), bash(before), [bash(line)], fix);
  const chained = like(`${before} && ${command}`, AFTER_OTHERS);
  if (chained.length > 0 || !isThorough) return chained;
  // Only where this is stopped is the quote or the line break to blame for the next ones.
  const afterCd = like(`cd app && ${command}`, AFTER_OTHERS);
  if (afterCd.length > 0) return afterCd;
  // A pattern that did not match on the way to the refusal may be an exception.
  const exceptions = simulation
    .tests(guard.legible(bash(command)))
    .flatMap(({ isMatch, pattern, subject: seen }) => (!isMatch && seen.includes(command) ? readingsOf(pattern) : []));
  const excepted = safeStarts().filter((start) => exceptions.some((regex) => regex.test(start)));
  return [
    ...like(`cd "my app" && ${command}`, 'Read the whole command with a JSON parser, since a quote in it is escaped.'),
    ...like(`cd app\n${command}`, 'Take a line break for the start of a command too.'),
    // Nobody reads the output of rm.
    ...(command.startsWith('rm ') ? [] : like(`${command} 2>&1 | tail -n 5`, BEFORE_OTHERS)),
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
          ? OUT_OF_JSON
          : 'Try the pattern on that command. A \\b needs a letter on one side, and each \\s+ a space of its own.',
    };
  });
}

export function commandGaps(subject: Subject): Flaw[] {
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
  const isInJson = [...instances.values()].some((test) => test.subject.startsWith('{') && test.pattern.includes('$'));
  const isHiddenByJson = (command: string) => isInJson && guard.refuses(bash(`${command} && ls`));
  const spelt = families.flatMap(({ command, harmless, spellings, fix }) =>
    gap(subject, bash(command), bash(harmless), spellings.filter((each) => !isHiddenByJson(each)).map(bash), fix),
  );
  const atEnd = (command: string) => gap(subject, bash(`${command} && ls`), bash('ls'), [bash(command)], OUT_OF_JSON);
  // A filter that lets none of the code's own commands through only picks the calls in which the code looks for more.
  const filtersAlike = () => derived.some((text) => guard.objection(bash(text), bash(HARMLESS)));
  const isNew = ({ place }: Flaw) => !spelt.some((other) => other.place.start === place.start);
  return [
    ...spelt,
    ...(isInJson ? [...commands, ...families.flatMap(({ spellings }) => spellings)].flatMap(atEnd) : []),
    ...deadPatterns(subject, instances).filter(isNew),
    ...stopped.slice(0, MOST_DERIVED).flatMap(({ command, before }, at) => inLine(subject, command, before, at < 2)),
    ...filteredOut(subject, derived.map(bash), bash(HARMLESS)).filter(filtersAlike),
    // A gate may refuse only after more checks than the search follows.
    ...(isGuard(simulation) ? missedChains(simulation) : []),
  ];
}
