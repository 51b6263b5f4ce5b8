// A transcript has one record a line, whose `type` is "user" or "assistant", and whose `message` holds the role and content.

import { RUNTIMES } from '../../clients/runtimes.js';
import type { CodeFlaw } from '../code-findings.js';
import { type HookCode, servesOtherClients } from './hook-code.js';
import type { Code } from './scripts/code.js';

const testOf = (key: string, values: string) =>
  new RegExp(
    String.raw`(\.${key}|\.get\(["']${key}["'][^()]*\)|\[["']${key}["']\]) *[!=]==? *\\?["'](${values})\\?["']`,
  );
/** An error's message is not a record's. */
const OPENS_MESSAGE =
  /(\.get\(|\[)["']message["']|(?<!\b(e|err|error|ex))\.message\b|\{[^{}\n]*\bmessage\b[^{}\n]*\} *=|\.\. *\||\brecurse\b/;

/** The parse of a whole file that is opened by a name with "transcript" in it. */
const PARSES_WHOLE =
  /\bopen\(\w*transcript\w*[^()]*\) as (\w+):\s+(\w+ = |return )json\.load\(\1\)|json\.loads?\((open\(\w*transcript\w*[^()]*\)|(Path\()?\w*transcript\w*\)?\.read_text\([^()]*\))\)|JSON\.parse\((\w+\.)?readFileSync\([\w.]*transcript_?path[^()]*\)\)/i;

export function misreadTranscript({ bare }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, all } = hookCode;
  const getsPath = all.some(({ reads }) => reads.some(({ path }) => /transcript_path$/.test(path.join())));
  if (!getsPath || !/transcript/i.test(bare) || !RUNTIMES[hook.client].speaksCanonical || servesOtherClients(hookCode))
    return undefined;
  const whole = PARSES_WHOLE.exec(bare);
  if (whole && !/splitlines|split\(["']\\n|for line in/.test(bare))
    return {
      start: whole.index,
      problem: 'parses the transcript as one JSON value, but it has one on each line, so the parse fails',
      fix: 'Parse it line by line.',
    };
  const human = testOf('(type|role)', 'human').exec(bare);
  if (human && !/["']user\\?["']/.test(bare))
    return {
      start: human.index,
      problem: 'looks for "human" in the transcript, which says "user", so it finds nothing',
      fix: 'Test for "user".',
    };
  const atTop = testOf('role', 'assistant|user').exec(bare) ?? testOf('type', 'tool_use').exec(bare);
  if (!atTop || all.some((code) => OPENS_MESSAGE.test(code.bare))) return undefined;
  return {
    start: atTop.index,
    problem: `looks for roles or tool calls at the top of the transcript's records, but they are inside "message", so it finds none`,
    fix: 'Read message.role and message.content of each record.',
  };
}
