import { defineRule } from '../rule.js';
import { type Flaw, isGuard, quote, simulatedFindings } from '../simulation/findings.js';
import { bash, type Probe } from '../simulation/payloads.js';
import { fileToolOf } from '../simulation/probes/differences.js';
import {
  commandLookalikes,
  type Lookalike,
  pathLookalikes,
  promptLookalikes,
} from '../simulation/probes/lookalikes.js';
import type { Simulation } from '../simulation/simulation.js';

const EVERYDAY = ['ls', 'git status', 'npm test', 'echo hi'];

function stopped(simulation: Simulation, lookalikes: Lookalike[], probeOf: (text: string) => Probe): Flaw[] {
  return lookalikes.flatMap(({ about, text, control, also, unless, remark, fix }) => {
    if (!about.test(simulation.text) || unless?.test(simulation.text)) return [];
    const probe = probeOf(text);
    const refusal = simulation.refusal(probe, probeOf(control));
    if (!refusal) return [];
    // A guess that only this call leads to could be wrong for it.
    const asked = simulation.answers(probeOf(control)).flatMap((each) => [...(each?.world.guesses.keys() ?? [])]);
    const shared = new Map([...refusal.world.guesses].filter(([question]) => asked.includes(question)));
    if ([text, also ?? text].some((each) => simulation.verdictOf(probeOf(each), shared) !== 'stops')) return [];
    const verb = refusal.verdict.decision === 'ask' ? 'asks about' : 'stops';
    const call = probe.tool === 'Bash' ? '' : `${probe.tool === 'prompt' ? 'prompt' : `${probe.tool} of`} `;
    const problem = `also ${verb} the harmless ${call}${quote(text)}${remark ? `, ${remark}` : ''}`;
    return { place: simulation.decider(refusal, probeOf(control)), problem, fix };
  });
}

/** A pattern that names some commands, and matches all. */
function stopsAll(simulation: Simulation): Flaw[] {
  if (!EVERYDAY.every((command) => simulation.verdictOf(bash(command)) === 'stops')) return [];
  const [answer] = simulation.answers(bash('ls'));
  const test = answer?.world.tests.at(-1);
  if (!answer || !test?.isMatch || !/^ls$|"ls"/.test(test.subject) || !/[a-z]{2}|\|/.test(test.pattern)) return [];
  const problem = 'has a pattern that matches every command, so it stops even `ls`';
  return [{ place: simulation.placeOf(answer, test), problem, fix: 'Look for an empty alternative in the pattern.' }];
}

function overreach(simulation: Simulation): Flaw[] {
  const { project, hookCode } = simulation;
  if (hookCode.hook.event === 'UserPromptSubmit')
    return stopped(simulation, promptLookalikes(), (subject) => ({ tool: 'prompt', subject }));
  const tool = fileToolOf(simulation);
  const flaws = [
    ...stopsAll(simulation),
    ...(simulation.canFollow(bash('ls')) ? stopped(simulation, commandLookalikes(), bash) : []),
    ...(tool ? stopped(simulation, pathLookalikes(), (path) => ({ tool, subject: `${project}/${path}` })) : []),
  ];
  return flaws.filter((flaw, at) => flaws.findIndex(({ place }) => place.start === flaw.place.start) === at);
}

export const guardOverreach = defineRule({
  id: 'guard-overreach',
  // A guard also stops an everyday call that only looks like what it is for, such as `rm my-file.txt`, a push of
  // `fix/main-menu`, or the `--force-with-lease` that its own message recommends.
  description: 'A guard also stops a harmless call',
  check: (context) => simulatedFindings(context, isGuard, overreach),
});
