import { CLIENTS } from '../../clients/index.js';
import { rulesOf } from '../../model/events.js';
import { isKnown } from '../../shell/values.js';
import { resolve } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { type HookCode, hookCodes, mentions } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { streamOf } from '../analysis/scripts/shell.js';
import { warningsIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { isDispatched, protocolOf } from '../hooks.js';
import { defineRule } from '../rule.js';

interface Length {
  start: number;
  characters: number;
  /** The rest of a sentence that starts with the code's name, up to the length. */
  what: string;
}

const CAP = /\b((?=\w*(?:CONTEXT|INJECT))\w*(?:MAX|LIMIT|CAP)\w*|MAX_\w*CHARS)(?:: *\w+)? *= *([\d_]+)\b(?! *\*)/g;
const TAKES_A_PART =
  /\.(slice|substring|split|splitlines|readlines|match|search)\(|\[\w*:\w+\]|\bre\.|JSON\.parse\((?!.*\(0)/;

/** Whether a text is cut at a constant, or at a variable that is set to it. */
function cutsAt(name: string, bare: string): boolean {
  const copies = bare.matchAll(new RegExp(`\\b(\\w+) *= *(?:.*(?: else|[?:]) +)?${name}(?:;?$| +(?:if|:) )`, 'gm'));
  const names = [name, ...[...copies].map(([, copy]) => copy)];
  return new RegExp(`(\\[: *|\\(0, *)(${names.join('|')})[\\])]`).test(bare);
}

/** The lengths of the context that some code gives, as far as its text and the files that it prints show them. */
function lengthsIn(code: Code, hookCode: HookCode, { disk, project = '/' }: DoctorContext): Length[] {
  const { trace, prints, replies, bare, uses } = code;
  const { hook } = hookCode;
  const isPlain = protocolOf(hook).audience(hook.event, 'stdout') === 'model';
  const givesField = mentions(hookCode, 'additionalContext');
  const ofFile = (path: string, start: number): Length[] => {
    const file = resolve(project, path);
    const characters = isKnown(path) && disk.isFile(file) ? disk.text(file)?.length : undefined;
    return characters ? [{ start, characters, what: `gives all of ${displayPath(file)} as context, which has` }] : [];
  };
  const written = [
    ...prints.filter(({ stream, isProse }) => isPlain && isProse && stream === 'stdout'),
    ...replies.flatMap(({ fields }) => fields.get('additionalContext') ?? []),
  ].map(({ start, words }) => ({ start, characters: words.length, what: 'gives a context of' }));
  const printed = (trace?.calls ?? []).flatMap((call) => {
    const { values, capturedBy, start, end } = call;
    const isGivenOn =
      capturedBy &&
      !/^\s*\|[^|]/.test(bare.slice(end)) &&
      givesField &&
      new RegExp(`--arg \\w+ "\\$\\{?${capturedBy}\\}?"`).test(bare);
    const isGiven = isGivenOn || (trace && isPlain && streamOf(call, trace) === 'stdout');
    return values[0] === 'cat' && isGiven ? values.slice(1).flatMap((path) => ofFile(path, start)) : [];
  });
  if (trace || !(isPlain || givesField)) return [...written, ...printed];
  const read = uses
    .filter(({ action }) => action === 'reads' && !TAKES_A_PART.test(bare) && prints.length > 0)
    .flatMap(({ path, start }) => {
      const name = path.split('/').at(-1) ?? '';
      const spelt = bare.match(/(?<=["'`/])[\w./-]+\.(md|txt)(?=["'`])/g)?.find((each) => each.endsWith(name));
      return spelt ? ofFile(spelt.replace(/^\//, ''), start) : [];
    });
  const caps = [...bare.matchAll(CAP)]
    .filter(({ 1: name = '' }) => !/TOKEN|WINDOW|STDIN|INPUT|BYTES/.test(name) && cutsAt(name, bare))
    .map(({ 2: digits = '', index }) => ({
      start: index,
      characters: Number(digits.replaceAll('_', '')),
      what: 'cuts its context only at',
    }));
  return [...written, ...read, ...caps];
}

export const contextTooLong = defineRule({
  id: 'context-too-long',
  // A hook prints a file or a text that is longer than the client passes on, which in Claude Code is 10,000 characters.
  description: 'A hook gives more context than the client takes',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, own } = hookCode;
      const limit = protocolOf(hook).contextLimit?.(hook.event, hook.fields);
      // hookctl spreads the context of the hooks that it runs over several replies.
      if (!limit || !rulesOf(hook.event).context || isDispatched(hook)) return [];
      return own.flatMap((code) => {
        const long = lengthsIn(code, hookCode, context).find(({ characters }) => characters > limit);
        if (!long) return [];
        const [given, taken] = [long.characters, limit].map((amount) => amount.toLocaleString('en'));
        const problem = `${long.what} ${given} characters, but over ${taken} ${CLIENTS[hook.client].title} gives the agent only a part`;
        return warningsIn(hook, code, [
          { start: long.start, problem, fix: 'Shorten it, or split it between several hooks.' },
        ]);
      });
    }),
});
