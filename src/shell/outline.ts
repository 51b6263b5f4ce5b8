// What a command line runs, at a glance. It is enough to name the line by, and never to judge it by.

import { forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import { argumentsOfCode, inlineCode } from './inline-code.js';
import { unwrap } from './wrappers.js';

export interface Outline {
  /** Without wrappers and quotes. In a word, `$` stands for each value that the line does not give. */
  commands: { words: string[]; folder: string; isSubstituted: boolean }[];
  /** The files that it redirects to. */
  outputs: string[];
}

const DEEPEST = 3;

/** Windows' paths are often written without quotes, and sh would drop their backslashes. */
const textOf = ({ text, value }: Word) =>
  /^[^\s']*[\w%:}]\\[\w.][^\s']+$/.test(text) ? text.replaceAll('"', '').replace(/\\+/g, '/') : value;

export function outlineOf(line: string): Outline {
  const outline: Outline = { commands: [], outputs: [] };
  const values = new Map([['HOME', '~']]);
  let folder = '';
  const filled = (word: string) =>
    word
      .replace(/\$\(.*\)|`.*`/s, '$')
      .replace(/\$\{(\w+)[^}]*\}+|\$(?:env:)?(\w+)|%(\w+)%(?=\/)/g, (_all, a, b, c) => values.get(a ?? b ?? c) ?? '$');

  function add(written: string[], isSubstituted: boolean, depth: number): void {
    let words = written;
    for (let inner = unwrap(words); inner; inner = unwrap(words)) words = inner.words;
    const code = depth < DEEPEST ? inlineCode(words, undefined) : undefined;
    if (code) {
      for (const [index, word] of argumentsOfCode(words).entries()) values.set(String(index), filled(word));
      visit(parse(code), isSubstituted, depth + 1);
    } else if (words[0] === 'cd' && !isSubstituted) folder = filled(words.at(-1) ?? '');
    else outline.commands.push({ words: words.map(filled), folder, isSubstituted });
  }

  function visit(node: SyntaxNode, isSubstituted: boolean, depth: number): void {
    if (node.type === 'Assignment' && node.value.type === 'Word' && !values.has(node.name))
      values.set(node.name, filled(textOf(node.value)));
    if (node.type === 'Redirect' && node.target && /^>>?$/.test(node.operator))
      outline.outputs.push(filled(textOf(node.target)));
    if (node.type === 'Command' && node.name)
      add(
        [node.name, ...node.args].flatMap((word) => (word.type === 'Word' ? textOf(word) : [])),
        isSubstituted,
        depth,
      );
    forEachChild(node, (child) => visit(child, isSubstituted || node.type === 'Word', depth));
  }

  try {
    visit(parse(line), false, 0);
  } catch (error) {
    // A line that is nested too deeply is known by its start.
    if (!(error instanceof RangeError)) throw error;
  }
  return outline;
}
