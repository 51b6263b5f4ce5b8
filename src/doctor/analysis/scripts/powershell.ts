// What a PowerShell script reads, prints and replies. It is read by its tokens, with the braces as its only structure.

import { UNKNOWN } from '../../../shell/values.js';
import { blanked, type Code, contains, type FieldRead, type Print, type Span } from './code.js';
import { generalCode } from './general.js';
import { repliesInText } from './replies.js';

const TOKENS = /@(["'])\r?\n[\s\S]*?\n\1@|"(?:`[\s\S]|[^"`])*"|'[^']*'|<#[\s\S]*?#>|#.*/g;
const READS_STDIN = /Console\]::(In\b|OpenStandardInput)|\$input\b(?!\s*=)/i;
const STATEMENT = /(?<=^|[;{}])[ \t]*(?=\S)/gm;
const TO_STDERR = /^(\[(System\.)?Console\]::Error\.Write|\$host\.UI\.WriteErrorLine|Write-Error\b)/i;
const TO_STDOUT = /^(\[(System\.)?Console\]::(Out\.)?Write|Write-(Host|Output|Warning)\b|echo\b)/i;
const CONVERTS = /\|\s*ConvertTo-Json\b[^|]*(\|\s*Write-\w+\s*)?$/i;

interface Block extends Span {
  /** The text in front of the opening brace, such as `if (…)`. */
  head: string;
}

/** The blocks of statements, outermost first. A hashtable is none. */
function blocksOf(skeleton: string, bare: string): Block[] {
  const [blocks, open]: [Block[], number[]] = [[], []];
  for (const { 0: brace, index } of skeleton.matchAll(/[{}]/g)) {
    const start = brace === '{' ? undefined : open.pop();
    if (brace === '{') open.push(index);
    if (start === undefined || skeleton[start - 1] === '@') continue;
    const head = /[^\n}]*\s*$/.exec(bare.slice(Math.max(0, start - 300), start))?.[0] ?? '';
    blocks.push({ start, end: index, head });
  }
  return blocks.sort((a, b) => a.start - b.start);
}

/** A statement goes on past the end of a line while a bracket is open, or after a pipe. */
function statementEnd(skeleton: string, start: number): number {
  let depth = 0;
  for (let at = start; at < skeleton.length; at++) {
    const char = skeleton.charAt(at);
    if ('({'.includes(char)) depth += 1;
    if (')}'.includes(char)) depth -= 1;
    const ends = char === ';' || (char === '\n' && !/[|`]\s*$/.test(skeleton.slice(Math.max(start, at - 20), at)));
    if (depth < 0 || (depth === 0 && ends)) return at;
  }
  return skeleton.length;
}

/** PowerShell takes a property's name in any case. */
function readsOf(bare: string): FieldRead[] {
  const holders = new Set<string>();
  const parts = new Map<string, string[]>();
  const assignments = [...bare.matchAll(/\$(\w+)\s*\+?=(?!=)\s*((?:[^\n;{]|(?<=\|\s*)\n)*)/g)];
  for (const [, written = '', value = ''] of assignments) {
    const name = written.toLowerCase();
    const isOfInput =
      READS_STDIN.test(value) || value.match(/(?<=\$)\w+/g)?.some((each) => holders.has(each.toLowerCase()));
    const [, owner = '', field] = /^\$(\w+)\.(\w+)(\s*\|\s*ConvertFrom-Json)?\s*$/i.exec(value) ?? [];
    const whole = parts.get(owner.toLowerCase());
    if (whole && field) parts.set(name, [...whole, field]);
    else if (isOfInput && /ConvertFrom-Json/i.test(value)) parts.set(name, []);
    else if (isOfInput) holders.add(name);
  }
  const reads = [...bare.matchAll(/\$(\w+)((?:\??\.[A-Za-z_]\w*\b(?!\())+)(?!\s*=[^=])/g)].flatMap(
    ({ 1: name = '', 2: path = '', index }) => {
      const whole = parts.get(name.toLowerCase());
      const keys = path
        .match(/\w+/g)
        ?.map((key) => (key.includes('_') ? key.toLowerCase() : key.replace(/^./, (first) => first.toLowerCase())));
      if (!whole || !keys || /\.(PSObject|Count|Length|Keys)\b/i.test(path)) return [];
      const line = bare.lastIndexOf('\n', index) + 1;
      const target = /\$(\w+)\s*=[^=]/.exec(bare.slice(line, index + 200).split('\n')[0] ?? '')?.[1];
      return { path: [...whole, ...keys], start: index, group: target ?? line };
    },
  );
  return reads.map(({ group, ...read }) => ({
    ...read,
    alternatives: reads
      .filter((each) => each.group === group && each.path.join() !== read.path.join())
      .map(({ path }) => path),
  }));
}

export function powerShellCode(file: string, text: string): Code {
  const bare = text.replace(TOKENS, (token) => (/^(#|<#)/.test(token) ? blanked(token) : token));
  const skeleton = text.replace(TOKENS, (token) => (/^(#|<#)/.test(token) ? blanked(token) : '"'.repeat(token.length)));
  const blocks = blocksOf(skeleton, bare);
  const placeOf = (start: number) => {
    const around = blocks.filter((block) => contains(block, start));
    return {
      branch: around.at(-1),
      inFunction: around.map(({ head }) => /^\s*function\s+([\w-]+)/i.exec(head)?.[1]).findLast(Boolean),
      inHandler: around.some(({ head }) => /^\s*(catch|trap)\b/i.test(head)),
      conditions: around.map(({ head }) => head).join('\n'),
    };
  };
  const prints = [...skeleton.matchAll(STATEMENT)].flatMap(({ 0: indent, index }): Print[] => {
    const start = index + indent.length;
    const end = statementEnd(skeleton, start);
    const [source, shape] = [bare.slice(start, end), skeleton.slice(start, end)];
    const place = placeOf(start);
    const before = skeleton.slice(place.branch?.start ?? 0, start);
    if (before.split('(').length > before.split(')').length) return [];
    const isValue = /^(\$\w+\s*\||(\[\w+\])?@\{)/.test(shape)
      ? CONVERTS.test(shape)
      : /^"+\s*$/.test(shape) &&
        !place.inFunction &&
        !/[(,=+]\s*$|=.*\{\s*$/.test(skeleton.slice(Math.max(0, start - 200), start));
    const stream = TO_STDERR.test(shape) ? 'stderr' : isValue || TO_STDOUT.test(shape) ? 'stdout' : undefined;
    if (!stream || (!CONVERTS.test(shape) && /[|>]/.test(shape))) return [];
    const words = /^[^"'$@]*@?["']\s*([\s\S]*)["']/.exec(source)?.[1]?.replace(/\$\w+|`n/g, UNKNOWN) ?? UNKNOWN;
    const leadsTo = (offset: number) => offset >= end && (!place.branch || contains(place.branch, offset));
    return [{ ...place, stream, isProse: /^[^{\0]/.test(words), words, start, end, leadsTo }];
  });
  const printOf = (offset: number) => {
    const name = /\$(\w+)\s*=\s*(\[\w+\])?@$/.exec(bare.slice(Math.max(0, offset - 80), offset))?.[1];
    const use = new RegExp(`\\$${name}\\b(?!\\.)`, 'i');
    return name
      ? prints.find(({ start, end }) => start > offset && use.test(bare.slice(start, end)))
      : prints.find((print) => contains(print, offset));
  };
  // In this form, a hashtable reads as an object of JSON does.
  const asJson = bare.replace(
    /(\w["']?[ \t]*)=(\s*(?:\[\w+\])?@(?=\{))?|\$(?=(true|false|null)\b)/g,
    (token, key, table = '', _word, at) =>
      skeleton[at + token.length - 1] === '"' ? token : key ? `${key}:${blanked(table)}` : ' ',
  );
  const code = generalCode(file, text);
  const exits = [...skeleton.matchAll(/\bexit\b(?![-.])[ \t(]*([^\s);}]*)/gi)].map(({ 1: status = '', index }) => ({
    ...placeOf(index),
    code: /^\d*$/.test(status) ? Number(status) : undefined,
    start: index,
  }));
  const replies = repliesInText(asJson.replaceAll(';', ','), (offset) => offset, printOf)
    .filter(({ start }) => bare[start - 1] === '@' || skeleton[start] === '"')
    .map((reply) => Object.assign(reply, { isOpen: reply.isOpen || /\$\w+(\.\w+|\[.+\])+\s*=[^=]/.test(skeleton) }));
  return { ...code, bare, exits, prints, replies, reads: readsOf(bare), keys: new Set(bare.match(/(?<=[."'])\w+/g)) };
}
