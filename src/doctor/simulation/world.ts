// A simulation works out what a hook would answer to one payload. It starts no process, and writes no file.

import type { Code } from '../analysis/scripts/code.js';

/** Stands in a text for a part that the simulation cannot know, such as what git prints. */
export const UNKNOWN = '\uE000';

export const isKnown = (text: string) => !text.includes(UNKNOWN);

/** The code does something that the simulation cannot follow, so nothing is concluded from it. */
export class Unsupported {
  // It is no Error, since taking a stack trace costs more than most runs do.
  constructor(readonly message: string) {}
}

const LARGEST = 200_000;

/** Keeps a text or a list from growing without end. */
export function bounded<T extends { length: number }>(value: T): T {
  if (value.length > LARGEST) throw new Unsupported('a very large value');
  return value;
}

export interface Place {
  code: Code;
  start: number;
}

/** A piece of output, and the statement that made it. */
export interface Printed {
  text: string;
  place: Place;
}

/** A program's surroundings. Reading `stdin` empties it, also for the program that started this one. */
export interface Process {
  args: string[];
  /** A variable that is not listed has the value that `World.variable` gives. */
  env: Record<string, string>;
  cwd: string;
  stdin: { text: string };
  stdout(printed: Printed): void;
  stderr(printed: Printed): void;
}

export interface Ending {
  status: number;
  /** The `exit`, the last command, or the statement that failed. */
  place: Place;
  /** The error that ended the code, where it did not end by its own choice. */
  crash?: string;
  /** The status is an unknown program's, and reading it makes a guess. */
  isGuessed?: boolean;
}

/** What is outside the hook's code. One world is one way in which the unknown things may turn out. */
export interface World {
  /**
   * The outcome of a test that cannot be worked out. The same question always gets the same answer in one world.
   * `isAboutPayload` says that the test may depend on the payload, so that two payloads may get different answers.
   */
  guess(question: string, place: Place, isAboutPayload: boolean): boolean;
  /** Notes a test of known text against a pattern or another text, so that a finding can point at the one that decided. */
  tested(test: { subject: string; pattern: string; isMatch: boolean; place: Place }): void;
  /** Notes a program that is started and not followed, with its arguments. */
  started(words: readonly string[], place: Place): void;
  /** A variable of the hook's environment: its value, UNKNOWN, or undefined where it is not set. */
  variable(name: string): string | undefined;
  /** The text of a file of the project. Undefined where there is none now, though there may be one when the hook runs. */
  file(path: string): string | undefined;
  /** Runs a command in the simulation: a script in any language, or a program that is modelled or unknown. */
  run(words: readonly string[], process: Process, place: Place): Ending;
  /** Counts one step, and throws Unsupported when there have been too many. */
  step(): void;
}
