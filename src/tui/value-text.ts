import type { Json } from '../support/json.js';

/** A value on one line. A string needs no quotes there. */
export const inlineText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value));

/** A value as lines, with its keys sorted so that their order never shows as a difference. */
export function valueText(value: Json | undefined, indent = ''): string {
  if (value === undefined) return '';
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
    return `${JSON.stringify(value)}\n`;
  const entries = Array.isArray(value)
    ? value.map((item) => ['•', item] as const)
    : Object.keys(value)
        .sort()
        .map((key) => [`${key}:`, value[key]] as const);
  return entries
    .map(([label, part]) => {
      const text = valueText(part, `${indent}  `);
      const isNested = text.startsWith(`${indent}  `);
      return `${indent}${label}${isNested && label !== '•' ? `\n${text}` : ` ${text.trimStart()}`}`;
    })
    .join('');
}
