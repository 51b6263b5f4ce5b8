// Whether a successful run printed a message that its client drops. Plenty of hooks pass on what a formatter prints, or log
// their progress, so this goes by the wording.

import { readOutput } from '../clients/canonical/output.js';
import type { ClientRun } from '../clients/types/hook-records.js';
import { rulesOf } from '../model/events.js';
import { isObject, tryParseJson } from '../support/json.js';

export type Unheard = { stream: 'stdout' | 'stderr' } | { malformed: string };

export const ORDERS =
  /\b[Yy]ou (must|MUST|should|SHOULD|need to|have to)\b|\b(MUST|MANDATORY)\b|\bUse the \S+ (skill|tool|agent)\b/;
export const ADVISES =
  /\b(remember to|reminder|don't forget|make sure)\b|(^|[.:!] +)(do not|don't|never|always|consider|please|avoid|prefer) \w+/im;
/** Words of a hook's diagnostics, which are meant for whoever debugs the hook. */
export const OWN_TROUBLE = /\b(not (found|installed|available)|install|skipp(ed|ing)|usage|debug)\b/i;
const WARNS = /\b(warn(ing)?|caution|careful|danger(ous)?|blocked|forbidden|not allowed|refus(ed|ing)|instead)\b/i;
/** Warnings of a runtime or a package manager. */
const OF_A_TOOL =
  /^\(node:\d+\)|^\(Use `node|[a-z]Warning\b|^\s*p?npm (warn|WARN|notice)|^\s*warnings\.warn|will be replaced by (CR)?LF/;
const SENTENCE = /(?:\b\p{L}+[,:]? ){3}\p{L}+/u;
export const PROGRESS =
  /\b(ok|done|pass(ed|es)|success\w*|complete\w*|finish\w*|start(ed|ing)|(re)?formatt\w+|runn?ing|ran|check(ed|ing)|logg\w+|sav(ed|ing)|wr(ote|itten|iting)|record\w+|updated|unchanged|fixed|fired|sent|nothing to|no (issues|changes|errors|problems))\b/i;
const TEXT_LOOKED_AT = 2000;

function isMessage(text: string, stream: 'stdout' | 'stderr'): boolean {
  return text
    .slice(0, TEXT_LOOKED_AT)
    .split('\n')
    .filter((line) => !OF_A_TOOL.test(line) && (ORDERS.test(line) || !OWN_TROUBLE.test(line)))
    .some(
      (line) =>
        [ORDERS, ADVISES, WARNS].some((words) => words.test(line)) ||
        (stream === 'stdout' && SENTENCE.test(line) && !PROGRESS.test(line)),
    );
}

/** A reply whose text is under a name that the client does not know. */
function strayField(stdout: string): string | undefined {
  const reply = tryParseJson(stdout);
  if (!isObject(reply) || reply.hookSpecificOutput || reply.systemMessage || reply.decision) return undefined;
  const name = ['message', 'context', 'feedback', 'warning', 'additional_context'].find((key) => reply[key]);
  return name && `"${name}" is no field of a reply`;
}

export function unheardIn({ event, outcome, clues, stdout = '', stderr = '' }: ClientRun): Unheard | undefined {
  const { plain, unmerged } = rulesOf(event);
  if (outcome !== 'ok' || unmerged) return undefined;
  const text = stdout.trim();
  const malformed = readOutput(event, { code: 0, stdout, stderr }, {}).malformed;
  // A malformed reply to hookctl is in the ledger already.
  if (malformed) return clues.hook ? undefined : { malformed };
  if (text.startsWith('{')) {
    const stray = strayField(text);
    return stray ? { malformed: stray } : undefined;
  }
  if (text && plain) return undefined;
  if (isMessage(text, 'stdout')) return { stream: 'stdout' };
  return isMessage(stderr, 'stderr') ? { stream: 'stderr' } : undefined;
}
