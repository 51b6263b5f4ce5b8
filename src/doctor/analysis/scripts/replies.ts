import type { Code, Print } from './code.js';

/** An object literal that has keys of a hook's reply, in any of the languages, or inside a quoted string. */
export interface Literal {
  start: number;
  /** The value where it is a plain word or string. */
  fields: Map<string, { start: number; value: string | undefined; isText: boolean }>;
  /** The key that it is the value of. */
  under: string | undefined;
  /** The call that prints it as it is, not as a part of something else. */
  print: Print | undefined;
}

const TOKEN =
  /[{}]|(?<![\w$.-])\\?["']?([A-Za-z_]\w*)\\?["']?[ \t]*(?::|=>)\s*(?:\\?["']([\w-]*)\\?["'](?=\s*(?:[,}]|$))|(true|false|null|True|False|None)\b)?/gm;
const REPLY_KEY =
  /^(hookSpecificOutput|hookEventName|permissionDecision|additionalContext|updatedInput|decision|continue|systemMessage|block|blocked|deny|permission)$/;

function printOf({ bare, prints, language }: Code, start: number): Print | undefined {
  const before = bare.slice(Math.max(0, start - 80), start);
  const around = prints.findLast((print) => print.start <= start && start < print.end);
  if (around) {
    const isWhole = language === 'shell' || /(dumps?|stringify)\(\s*$|(print|log|write)\(\s*["'`]?$/.test(before);
    return isWhole ? around : undefined;
  }
  const name = /(\w+)\s*=\s*["']?$/.exec(before)?.[1];
  const use = name && new RegExp(`(dumps?|stringify)\\(\\s*${name}\\s*[,)]|^(echo|printf \\S+) "\\$\\{?${name}\\}?"`);
  return use ? prints.find((print) => print.start > start && use.test(bare.slice(print.start, print.end))) : undefined;
}

const isReply = ({ under, fields }: Literal) =>
  under === 'hookSpecificOutput' || [...fields.keys()].some((name) => REPLY_KEY.test(name));

export function replyLiterals(code: Code): Literal[] {
  const found: Literal[] = [];
  const open: Literal[] = [];
  let last: { key: string; end: number } | undefined;
  for (const { 0: token, 1: key, 2: text, 3: word, index } of code.bare.matchAll(TOKEN)) {
    if (token === '{')
      open.push({
        start: index,
        fields: new Map(),
        under: last?.end === index ? last.key : undefined,
        print: undefined,
      });
    else if (key) {
      open.at(-1)?.fields.set(key, { start: index, value: text ?? word, isText: text !== undefined });
      last = { key, end: index + token.length };
    } else {
      const literal = open.pop();
      if (literal && isReply(literal))
        found.push({ ...literal, print: literal.under ? undefined : printOf(code, literal.start) });
    }
  }
  return found;
}
