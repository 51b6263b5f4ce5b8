import {
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { UserError } from '../support/errors.js';
import { isObject, type JsonObject, type KeyPath, tryParseJson } from '../support/json.js';
import { lineAndColumn } from '../support/text.js';
import { patchJson } from './json-patch.js';

export const DEPTH_LIMIT = 64;

const CAUSES: Record<string, string> = {
  InvalidCommentToken: 'JSON has no comments. Remove this one',
  CommaExpected: 'a comma is missing here, or a quote inside the text before it needs a backslash',
  ColonExpected: 'a colon is missing',
  CloseBraceExpected: 'a closing } is missing. The file may have been cut short',
  CloseBracketExpected: 'a closing ] is missing. The file may have been cut short',
  EndOfFileExpected: 'there is text after the final }',
  UnexpectedEndOfString: 'a string has no closing quote',
  InvalidEscapeCharacter: 'a backslash must be written twice',
  InvalidCharacter: 'a tab or other control character in a string must be escaped',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is missing',
};

function explain(text: string, { error, offset }: ParseError): string {
  const here = text[offset] ?? '';
  if (/[}\]]/.test(here) && /,\s*$/.test(stripComments(text.slice(0, offset))))
    return 'remove the trailing comma before this';
  if (text.includes('\0')) return 'the file has NUL characters, as UTF-16 text does. Save it as UTF-8';
  if (/[“”‘’']/.test(here)) return `${here} is not a JSON quote. Use a straight "`;
  if (/[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/.test(here)) return 'this is a special space. Use a plain one';
  if (text[offset - 1] === '"' && printParseErrorCode(error) === 'InvalidSymbol') return CAUSES.CommaExpected ?? '';
  return CAUSES[printParseErrorCode(error)] ?? `"${here}" is not expected here`;
}

/** Refuses nesting that would overflow the stack of a recursive parser. */
export function checkDepth(text: string, file: string): void {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.){0,10000}"|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth += 1;
    else if (token === ']' || token === '}') depth = Math.max(0, depth - 1);
    if (depth > DEPTH_LIMIT) {
      throw new UserError(`this is nested over ${DEPTH_LIMIT} levels deep, the limit.`, {
        file,
        ...lineAndColumn(text, index),
      });
    }
  }
}

export const dropTrailingCommas = (text: string) => text.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g, '$1');

/** For text that is not plain JSON: reads what the options allow, and explains any other error. */
function parseLeniently(text: string, file: string, options: ParseOptions): unknown {
  const errors: ParseError[] = [];
  parseTree(text, errors, options);
  const [first] = errors;
  if (first)
    throw new UserError(`not valid JSON: ${explain(text, first)}.`, { file, ...lineAndColumn(text, first.offset) });
  const bare = options.disallowComments ? text : stripComments(text, ' ');
  return JSON.parse(options.allowTrailingComma ? dropTrailingCommas(bare) : bare);
}

function parse(text: string, file: string, options: ParseOptions): JsonObject {
  checkDepth(text, file);
  const value = tryParseJson(text) ?? parseLeniently(text, file, options);
  if (!isObject(value)) throw new UserError('the file must hold one JSON object, { … }.', { file, line: 1, column: 1 });
  return value;
}

/** A function that gives the line of a key or item, or else of the nearest thing around it. */
export function jsonLines(text: string): (path: KeyPath) => number {
  const root = parseTree(text);
  return (path) => {
    let node: Node | undefined = root;
    let offset = 0;
    for (const key of path) {
      // Of duplicate keys, the last one counts.
      const child: Node | undefined =
        typeof key === 'number'
          ? node?.children?.[key]
          : node?.children?.findLast((item) => item.children?.[0]?.value === key);
      if (!child) break;
      offset = child.offset;
      node = child.type === 'property' ? child.children?.[1] : child;
    }
    return lineAndColumn(text, offset).line;
  };
}

const patch = (text: string, value: JsonObject) => patchJson(text, value);

const formatWith = (options: ParseOptions) => ({
  parse: (text: string, file: string) => parse(text, file, options),
  patch,
});

export const jsonFormat = formatWith({ disallowComments: true });
export const jsoncFormat = formatWith({});
export const jwccFormat = formatWith({ allowTrailingComma: true });
