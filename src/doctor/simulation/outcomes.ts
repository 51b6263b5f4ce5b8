// The bounded search: what a hook does with one payload, in each way that the unknown things may turn out.

import { RUNTIMES } from '../../clients/runtimes.js';
import type { HookOutput } from '../../clients/types/runtime.js';
import { runShell } from './shell/run.js';
import { type Guesses, type Setting, SimulatedWorld } from './simulated-world.js';
import type { Ending, Printed } from './world.js';

export interface Outcome {
  world: SimulatedWorld;
  ending: Ending;
  output: HookOutput;
  stdout: Printed[];
}

const MOST_WORLDS = 16;
/** Up to here, every combination of guesses is tried. After it, a guess that has made no difference is not turned again. */
const EXHAUSTIVE = 4;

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

/** Without an outcome, the world cannot be followed. */
export interface Run {
  world: SimulatedWorld;
  outcome?: Outcome;
}

export function runIn(setting: Setting, payload: string, fixed: Guesses): Run {
  const world = new SimulatedWorld(setting, payload, fixed);
  try {
    return { world, outcome: outcomeIn(world, setting, payload) };
  } catch {
    // Beside Unsupported, strange code can exhaust the stack, or give a model a value that it does not expect.
    return { world };
  }
}

const effectOf = ({ outcome }: Run) => outcome && `${outcome.output.code} ${outcome.output.stdout}`;

/**
 * The outcome in each world that agrees with `given`. Undefined stands for worlds that cannot be followed, or are too many.
 * `run` gives undefined once it will do no more.
 */
export function* outcomesOf(run: (fixed: Guesses) => Run | undefined, given: Guesses): Generator<Outcome | undefined> {
  const open: { fixed: Guesses; turned?: string; from?: Run }[] = [{ fixed: given }];
  const decides = new Map<string | undefined, boolean>();
  let count = 0;
  for (const { fixed, turned, from } of open) {
    if (count >= EXHAUSTIVE && decides.get(turned) === false) continue;
    const own = count++ < MOST_WORLDS ? run(fixed) : undefined;
    yield own?.outcome;
    if (!own) return;
    if (from) decides.set(turned, decides.get(turned) || effectOf(own) !== effectOf(from));
    const before = new Map(fixed);
    for (const [key, answer] of own.world.guesses) {
      if (!before.has(key))
        open.push({ fixed: new Map(before).set(key, !answer), turned: own.world.questions.get(key), from: own });
      before.set(key, answer);
    }
  }
}
