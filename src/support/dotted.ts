import { type KeyPath, tryParseJson } from './json.js';

const PART = /"(?:[^"\\]|\\.)*"|'[^']*'|[^."'][^.]*/y;

/** Splits `env."a.b"` into its keys. Undefined when the text is not a dotted path. */
export function parseDotted(text: string): string[] | undefined {
  const keys: string[] = [];
  for (let at = 0; ; at = PART.lastIndex + 1) {
    PART.lastIndex = at;
    const part = PART.exec(text)?.[0];
    const key = part?.startsWith('"') ? tryParseJson(part) : part?.replace(/^'(.*)'$/s, '$1');
    if (typeof key !== 'string') return undefined;
    keys.push(key);
    if (PART.lastIndex === text.length) return keys;
    if (text[PART.lastIndex] !== '.') return undefined;
  }
}

export function formatDotted(path: KeyPath): string {
  return path
    .map((key, index) => {
      if (typeof key === 'number') return `[${key}]`;
      return (index > 0 ? '.' : '') + (/^[^."'][^.]*$/.test(key) ? key : JSON.stringify(key));
    })
    .join('');
}
