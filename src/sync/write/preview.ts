import { structuredPatch } from 'diff';
import { decode } from '../../formats/read.js';
import { UserError } from '../../support/errors.js';
import { tryParseJson } from '../../support/json.js';
import { MASK, maskSecrets, maskText } from '../../support/secrets.js';
import type { FileWrite } from './write.js';

export interface DiffLine {
  sign: '+' | '-' | ' ' | '@';
  /** With secrets masked. For `@`, the number of the line that comes next. */
  text: string;
}

const ASSIGNMENT = /([\w.-]{1,100})(["']?[ \t]*[:=][ \t]*)("(?:[^"\\]|\\.){0,5000}"|'[^']*'|[^\s,{}[\]#"'][^,}#]*)/g;
const KEY_BODY = /(?<=-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\r?\n)[^-]*/g;

/** Masks a line of JSON, TOML or YAML, where a key's name may be all that gives a secret away. */
function maskLine(line: string): string {
  return maskText(line).replace(ASSIGNMENT, (whole, name: string, between: string, written: string) => {
    const value = tryParseJson(written) ?? written.replace(/^'|'$/g, '');
    return maskSecrets(value, [name]) === MASK ? `${name}${between}${MASK}` : whole;
  });
}

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\r?\n$/, '').split('\n'));

export function maskLines(text: string): string {
  return maskText(text).split('\n').map(maskLine).join('\n');
}

/** The lines that differ between two texts, with a little around them. */
export function diffLines(before: string, after: string, context = 2): DiffLine[] {
  const keys = new Set([before, after].flatMap((text) => (text.match(KEY_BODY) ?? []).flatMap(linesOf)));
  const patch = structuredPatch('', '', before, after, '', '', { context, timeout: 2000 });
  const hunks = patch?.hunks ?? [
    { newStart: 1, lines: [...linesOf(before).map((line) => `-${line}`), ...linesOf(after).map((line) => `+${line}`)] },
  ];
  return hunks.flatMap(({ newStart, lines }): DiffLine[] => [
    { sign: '@', text: String(Math.max(1, newStart)) },
    ...lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => ({
        sign: line[0] as DiffLine['sign'],
        text: keys.has(line.slice(1)) ? MASK : maskLine(line.slice(1).replace(/\r$/, '')),
      })),
  ]);
}

function textOf(bytes: Buffer | undefined, file: string): string {
  try {
    return bytes ? decode(bytes, file) : '';
  } catch (error) {
    if (error instanceof UserError) return String(bytes);
    throw error;
  }
}

export function previewWrite({ path, before, after }: FileWrite): DiffLine[] {
  return diffLines(textOf(before, path), textOf(after, path));
}
