// The bounded search: what a hook does with one payload, in each way that the unknown things may turn out.

import { RUNTIMES } from '../../clients/runtimes.js';
import type { HookOutput } from '../../clients/types/runtime.js';
import { runShell } from './shell/run.js';
import { type Guesses, type Setting, SimulatedWorld } from './simulated-world.js';
import { type Ending, type Printed, Unsupported } from './world.js';

export interface Outcome {
  world: SimulatedWorld;
  ending: Ending;
  output: HookOutput;
  stdout: Printed[];
}

const MOST_WORLDS = 16;

function outcomeIn(world: SimulatedWorld, { hookCode, project }: Setting, payload: string): Outcome {
  const stdout: Printed[] = [];
  let stderr = '';
  const process = {
    args: [],
    env: {},
    cwd: project,
    stdin: { text: `${payload}\n` },
    stdout: (printed: Printed) => stdout.push(printed),
    stderr: ({ text }: Printed) => (stderr += text),
  };
  const isBash = RUNTIMES[hookCode.hook.client].shell.endsWith('bash');
  const ending = runShell(hookCode.inline, process, world, isBash ? [] : ['posix']);
  return {
    world,
    ending,
    stdout,
    output: { code: ending.status, stdout: stdout.map(({ text }) => text).join(''), stderr },
  };
}

/** The outcome in each world that agrees with `given`. Undefined stands for worlds that cannot be followed, or are too many. */
export function* outcomesOf(setting: Setting, payload: string, given: Guesses): Generator<Outcome | undefined> {
  const open = [given];
  for (const [count, fixed] of open.entries()) {
    if (count === MOST_WORLDS) return yield undefined;
    const world = new SimulatedWorld(setting, payload, fixed);
    let outcome: Outcome | undefined;
    try {
      outcome = outcomeIn(world, setting, payload);
    } catch (error) {
      if (!(error instanceof Unsupported || error instanceof RangeError)) throw error;
    }
    yield outcome;
    const before = new Map(fixed);
    for (const [question, answer] of world.guesses) {
      if (!before.has(question)) open.push(new Map(before).set(question, !answer));
      before.set(question, answer);
    }
  }
}
