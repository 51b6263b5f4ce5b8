import { tryParseJson } from '../../support/json.js';
import { JSON_TOKEN } from '../calls/result.js';

/** Given the keys that lead to a string, number or boolean, and its text: the string to put there, if any. */
export type Replacer = (keys: readonly string[], value: string) => string | undefined;

/**
 * Replaces values inside JSON text and leaves every other byte. Parsing and printing it again would round long
 * integers. Undefined when the text is not a JSON object or list.
 */
export function rewriteJson(text: string, replace: Replacer): string | undefined {
  if (!/^\s*[[{]/.test(text) || tryParseJson(text) === undefined) return undefined;
  // One for each open bracket: an object's current key, or nothing for a list.
  const open: (string | undefined)[] = [];
  const colon = /\s*:/y;
  return text.replace(JSON_TOKEN, (token: string, at: number) => {
    if (token === '{' || token === '[') open.push(undefined);
    else if (token === '}' || token === ']') open.pop();
    else {
      const value: string = token.startsWith('"') ? JSON.parse(token) : token;
      colon.lastIndex = at + token.length;
      if (colon.test(text)) open[open.length - 1] = value;
      else {
        const replacement = replace(
          open.filter((key) => key !== undefined),
          value,
        );
        if (replacement !== undefined && replacement !== value) return JSON.stringify(replacement);
      }
    }
    return token;
  });
}
