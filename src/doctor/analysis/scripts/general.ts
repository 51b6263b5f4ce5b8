// A script in a language that doctor has no parser for, such as Ruby, Go or PowerShell, is read by its tokens.

import { blanked, type Code, type Exit, keysInText, type VariableRead } from './code.js';
import { repliesInText } from './replies.js';

const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'/.source;
const HASH_TOKENS = new RegExp(`${QUOTED}|<#[\\s\\S]*?#>|#.*`, 'g');
const SLASH_TOKENS = new RegExp(`^#!.*|//.*|/\\*[\\s\\S]*?\\*/|${QUOTED}|\`[^\`]*\``, 'g');
const VARIABLE =
  /(?:\$env:|\b(?:[gG]etenv|ENV(?:\.fetch)?)\s*[[({]\s*["']?)([A-Z][A-Za-z\d_]+)["']?\s*[\])}]?\s*(,|\|\||\?\?|or\b|=(?!=))?/g;

/** `skeleton` lacks comments, and what is inside strings. */
function exitsOf(skeleton: string): Exit[] {
  const calls = [...skeleton.matchAll(/\b[eE]xit(?:\(\s*| +(?=[\d$]))([^\s);}]*)/g)];
  return calls.map(({ 1: code = '', index }) => ({
    code: /^\d*$/.test(code) ? Number(code) : undefined,
    start: index,
  }));
}

function variablesOf(bare: string): VariableRead[] {
  return [...bare.matchAll(VARIABLE)].map(({ 1: name = '', 2: operator, index }) => ({
    name,
    start: index,
    fallback: operator ? 'computed' : undefined,
    isTested: /\b(if|unless)\b.*$/.test(bare.slice(Math.max(0, index - 80), index)),
  }));
}

export function generalCode(file: string, text: string): Code {
  const tokens = /\.(go|php)$/.test(file) ? SLASH_TOKENS : HASH_TOKENS;
  const bare = text.replace(tokens, (token) => (/^["'`]/.test(token) ? token : blanked(token)));
  return {
    file,
    language: 'other',
    text,
    bare,
    exits: exitsOf(text.replace(tokens, blanked)),
    prints: [],
    replies: repliesInText(
      bare,
      (offset) => offset,
      () => undefined,
    ),
    reads: [],
    keys: keysInText(bare),
    variables: variablesOf(bare),
    uses: [],
    runs: [],
    sleeps: [],
    imports: [],
  };
}
