import { defineRule } from '../rule.js';
import { type Flaw, quote, simulatedFindings } from '../simulation/findings.js';
import { Guard, HARMLESS, isWatchful } from '../simulation/guard.js';
import { bash, type Probe } from '../simulation/payloads.js';
import { fileToolOf } from '../simulation/probes/differences.js';
import { type Everyday, everydayCommands, everydayPaths } from '../simulation/probes/everyday.js';
import { instancesFor } from '../simulation/probes/instances.js';
import {
  commandLookalikes,
  commit,
  commitLookalikes,
  type Lookalike,
  lookalikesOf,
  pathLookalikes,
  promptLookalikes,
} from '../simulation/probes/lookalikes.js';
import type { Simulation } from '../simulation/simulation.js';

const EVERYDAY = ['ls', 'git status', 'npm test', 'echo hi'];
/** Some patterns are tried only on lines that start like these. */
const STARTS = ['git push origin notes', commit(HARMLESS)];

function stopped(guard: Guard, lookalikes: Lookalike[], probeOf: (text: string) => Probe): Flaw[] {
  const { simulation } = guard;
  const flaws: Flaw[] = [];
  const isWord = (fix: string) => fix.includes('whole');
  for (const { about, text, control, also, unless, unlessSaid, remark, fix, isRare } of lookalikes) {
    if (about?.test(simulation.text) === false || flaws.some((flaw) => flaw.fix === fix)) continue;
    if (unless?.test(simulation.text) || simulation.hookCode.all.some((code) => unlessSaid?.test(code.text))) continue;
    const probe = probeOf(text);
    const objection = guard.objection(probe, probeOf(control));
    if (!objection) continue;
    const { guesses, place, verb } = objection;
    // A guess that only this call leads to could be wrong for it.
    const answers = simulation.answers(guard.legible(probeOf(control)));
    const shared = new Map(
      [...guesses].filter(([question]) => answers.some((each) => each?.world.guesses.has(question))),
    );
    if (![text, also ?? text].every((each) => guard.refuses(probeOf(each), shared))) continue;
    // A list of loose words is one fault.
    if (isWord(fix) && flaws.some((flaw) => isWord(flaw.fix) && flaw.place.start === place.start)) continue;
    if (flaws.some(({ problem }) => problem.includes(quote(text)))) continue;
    const call = probe.tool === 'Bash' ? '' : `${probe.tool === 'prompt' ? 'prompt' : `${probe.tool} of`} `;
    flaws.push({
      place,
      problem: `also ${verb} the harmless ${call}${quote(text)}${remark ? `, ${remark}` : ''}`,
      fix,
      isHarmless: isRare,
    });
  }
  return flaws;
}

/** The everyday texts that look like what the patterns are for, with which the hook examines these probes. */
function derived(guard: Guard, probes: Probe[], { usual, rare }: Everyday): Lookalike[] {
  const tests = probes.flatMap((probe) => guard.simulation.tests(guard.legible({ ...probe, isUnfiltered: true })));
  const patterns = new Set(tests.flatMap(({ subject, pattern }) => (subject.includes('notes') ? pattern : [])));
  return [
    ...lookalikesOf([...patterns], usual),
    ...lookalikesOf([...patterns], rare).map((each) => ({ ...each, isRare: true })),
  ];
}

/** For a hook that checks commit messages, the other ways to give one that it accepts. */
function validMessages(guard: Guard): Lookalike[] {
  const { simulation } = guard;
  const invalid = bash(commit(HARMLESS));
  if (!simulation.text.includes('commit') || !guard.refuses(invalid)) return [];
  const starts = [...instancesFor(simulation, guard.legible(invalid), HARMLESS, 'x')].flatMap(([start, { subject }]) =>
    subject.includes('git commit') || !start ? [] : start.replace(/ x+$/, ''),
  );
  const message = ['feat:', ...starts.slice(0, 3)]
    .map((start) => `${start} add the login page`)
    .find((each) => guard.passes(bash(commit(each))));
  return message ? commitLookalikes(message) : [];
}

/** A pattern that names some commands, and matches all. */
function stopsAll(simulation: Simulation): Flaw[] {
  if (!EVERYDAY.every((command) => simulation.verdictOf(bash(command)) === 'stops')) return [];
  const [answer] = simulation.answers(bash('ls'));
  const test = answer?.world.tests.at(-1);
  if (!answer || !test?.isMatch || !/^ls$|"ls"/.test(test.subject) || !/[a-z]{2}|\|/.test(test.pattern)) return [];
  const problem = 'has a pattern that matches every command, so it stops even `ls`';
  const fix =
    test.subject === 'ls' ? 'Look for an empty alternative in the pattern.' : 'Take the command out of the JSON first.';
  return [{ place: simulation.placeOf(answer, test), problem, fix }];
}

function overreach(simulation: Simulation): Flaw[] {
  const { project, hookCode } = simulation;
  const guard = new Guard(simulation);
  if (hookCode.hook.event === 'UserPromptSubmit')
    return stopped(guard, promptLookalikes(), (subject) => ({ tool: 'prompt', subject }));
  const flaws = stopsAll(simulation);
  const starts = [HARMLESS, ...STARTS.filter((start) => simulation.text.includes(start.split(' ')[1] ?? ''))];
  if (guard.readsCommands)
    flaws.push(
      ...stopped(
        guard,
        [...commandLookalikes(), ...validMessages(guard), ...derived(guard, starts.map(bash), everydayCommands())],
        bash,
      ),
    );
  const tool = fileToolOf(simulation);
  if (!tool) return flaws;
  const file = (path: string) => ({ tool, subject: `${project}/${path}` });
  return [
    ...flaws,
    ...stopped(guard, [...pathLookalikes(), ...derived(guard, [file('notes.zz')], everydayPaths())], file),
  ];
}

export const guardOverreach = defineRule({
  id: 'guard-overreach',
  // A guard also stops an everyday call that only looks like what it is for, such as `rm my-file.txt`, a push of
  // `fix/main-menu`, or the `--force-with-lease` that its own message recommends. For a rare call, it is a note.
  description: 'A guard also stops a harmless call',
  check: (context) => simulatedFindings(context, isWatchful, overreach),
});
