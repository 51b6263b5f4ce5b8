import * as z from 'zod';
import { parseMatcher } from '../model/matcher.js';
import { DURATION, toMilliseconds } from '../support/duration.js';

// Schemas for values that both hooks and built-ins take. A message here follows "KEY is VALUE."

/** Node's timers overflow a little above 24 days. */
const LONGEST_MS = 20 * 86_400_000;

export const text = z.string().min(1, 'It must not be empty.');

/** A path that was written on Windows means the same file on every system. */
export const filePath = text
  .refine((path) => !/\p{Cc}/u.test(path), 'A backslash in double quotes is an escape. Write / between folders.')
  .transform((path) => path.replaceAll('\\', '/'));

export function oneOrMany<T extends z.ZodType>(item: T) {
  return z.union([z.array(item), item]);
}

export const duration = z.union([z.number(), z.string()]).check((context) => {
  const ms = toMilliseconds(context.value);
  if (ms > 0 && ms <= LONGEST_MS) return;
  const isWellFormed = ms > 0 && DURATION.test(String(context.value));
  const message = isWellFormed ? 'The limit is 20 days.' : 'Write seconds, such as 5, or 500ms, 30s, 2m.';
  context.issues.push({ code: 'custom', message, input: context.value });
});

export const maxBlocks = z
  .int()
  .min(1, 'It must be 1 or more.')
  .optional()
  .describe('Blocks in one turn before it lets go. Default 3.');
export const DEFAULT_MAX_BLOCKS = 3;

export const regexText = text.check((context) => {
  try {
    new RegExp(context.value);
  } catch (error) {
    const message = `That is not a valid regex: ${(error as Error).message.replace(/^.*: /s, '')}.`;
    context.issues.push({ code: 'custom', message, input: context.value });
  }
});

/** What is wrong with a matcher, if anything is. */
export function matcherProblem(match: string): string | undefined {
  const matcher = parseMatcher(match);
  return matcher.kind === 'invalid' ? `That is not a valid regex: ${matcher.why}.` : undefined;
}
