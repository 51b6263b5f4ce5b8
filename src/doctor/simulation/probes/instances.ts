// Texts that a hook's own patterns seem to be written for. They are only candidates: the simulation says what the hook
// does with them.

import { compiled, sourceOf } from '../patterns.js';
import type { Probe } from '../payloads.js';
import type { Test } from '../simulated-world.js';
import type { Simulation } from '../simulation.js';

const MOST = 24;
const TOKEN =
  /\(\?[a-z]+\)|\(\?<?[!=](?:\\.|[^()]|\([^()]*\))*\)|\((?:\?:)?|\[\^?\]?(?:\[:\w+:\]|\\\](?=\])|[^\]])*\]|\{\d+,?\d*\}|\\.|./gs;

function character(token: string): string {
  if (/^(\^|\$|\\[bB<>AZ]|\(\?.*)$/s.test(token)) return '';
  if (/^\[\^/.test(token)) return /\\w|alnum|a-z/.test(token) ? ' ' : 'x';
  if (/^(\\[sW]|\[.*(\\s|:space:|:blank:| ).*\])$/.test(token)) return ' ';
  if (/^(\\d|\[\[:digit:\]\])$/.test(token)) return '1';
  if (/^(\\[Sw]|\[\[:.*)$/.test(token)) return 'x';
  return token.replace(/^\[?\\?(.).*/s, '$1');
}

/** Reads alternatives up to a closing bracket. `filler` stands for any text. */
function alternatives(tokens: string[], filler: string): string[] {
  const done: string[] = [];
  let texts = [''];
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      done.push(...texts);
      texts = [''];
      continue;
    }
    let options = /^\((\?:)?$/.test(token) ? alternatives(tokens, filler) : [token === '*' ? filler : character(token)];
    // After a plain character, a star may be a glob's.
    const isRepeatable = /^([.([ ]|\\[a-zA-Z])/.test(token);
    const sign = (isRepeatable ? /^([*+?]|\{\d.*)$/ : /^([+?]|\{\d.*)$/).test(tokens[0] ?? '') ? tokens.shift() : '';
    if (sign && tokens[0] === '?') tokens.shift();
    if (sign && (token === '.' || (sign === '*' && token.startsWith('[^')))) options = [filler];
    else if (sign === '?' || (sign === '*' && options[0] !== ' ')) options = [''];
    else if (sign?.startsWith('{'))
      options = options.map((each) => each.repeat(Math.min(64, Number.parseInt(sign.slice(1), 10))));
    texts = [...new Set(texts.flatMap((text) => options.map((option) => text + option)))].slice(0, MOST);
  }
  return [...done, ...texts];
}

/** The pattern may be a regex of any kind, a glob or plain text. */
export function instancesOf(pattern: string, filler: string): string[] {
  const isBasic = !/(?<!\\)[|(+]/.test(pattern);
  const readings = new Set([pattern, isBasic ? pattern.replace(/\\([|()+?])/g, '$1') : pattern]);
  return [...readings]
    .flatMap((each) => alternatives(each.replaceAll('\n', '|').match(TOKEN) ?? [], filler))
    .map((text) => text.replace(/ +/g, ' ').trim());
}

/** The ways in which a pattern can be read. Trying them is far cheaper than a simulation, which has the last word. */
export function readingsOf(pattern: string): RegExp[] {
  return (['perl', 'basic', 'fixed', 'glob'] as const).flatMap((syntax) => {
    try {
      const source = pattern
        .split('\n')
        .map((line) => sourceOf(line, syntax))
        .join('|');
      const regex = compiled(syntax === 'glob' ? `^(?:${source})$` : source, 'i');
      return regex.test('zz') ? [] : regex;
    } catch {
      return [];
    }
  });
}

/**
 * The instances of each pattern with which the hook examines `seen` in a probe, and the test that has it. Findings quote
 * them, so a pattern with words from a file of data, which may be secrets, is left out.
 */
export function instancesFor(simulation: Simulation, probe: Probe, seen: string, filler: string): Map<string, Test> {
  const tests = simulation.tests(probe).filter(({ subject }) => subject.includes(seen));
  const code = simulation.text.toLowerCase();
  const isInCode = (pattern: string) =>
    pattern
      .toLowerCase()
      .split(/\\.|[^\p{L}\d]/u)
      .every((word) => code.includes(word));
  const byPattern = [...new Map(tests.map((test) => [test.pattern, test]))].filter(([pattern]) => isInCode(pattern));
  return new Map(
    byPattern.flatMap(([pattern, test]) => instancesOf(pattern, filler).map((text) => [text, test] as const)),
  );
}
