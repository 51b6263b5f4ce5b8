import { PassThrough } from 'node:stream';
import { type Key as InkKey, useInput } from 'ink';
import { useCallback } from 'react';

/** A character, or a name such as `enter`. */
export type KeyName = string;

const NAMED: [flag: keyof InkKey, name: KeyName][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pageUp'],
  ['pageDown', 'pageDown'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'escape'],
  ['backspace', 'backspace'],
  ['delete', 'backspace'],
];

const CONTROLS: Record<string, KeyName> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x03': 'interrupt',
  '\x04': 'pageDown',
  '\x15': 'pageUp',
  '\x1a': 'suspend',
};

/** An Esc with another key close behind it. A named key's sequence and Alt-Backspace are excluded. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to find
const ESCAPE_THEN_KEY = /\x1b(?=[^[O\x08\x7f])/g;
/** Esc in the kitty keyboard protocol, which cannot be taken for the start of something else. */
const WHOLE_ESCAPE = '\x1b[27u';
/** A function key with a modifier. The UI has no use for one, and Ink throws on some and reads others as letters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to find
const MODIFIED_FUNCTION_KEY = /\x1b\[(?:1;\d+[P-S]|\d\d;\d+~)/g;

/** What Ink reads in place of stdin. From stdin Ink would take Esc and the key behind it for one key, and lose the Esc. */
export class KeyStream extends PassThrough {
  readonly isTTY = true;
  readonly feed = (typed: string): void => {
    this.write(typed.replace(ESCAPE_THEN_KEY, WHOLE_ESCAPE).replace(MODIFIED_FUNCTION_KEY, ''));
  };

  // Ink calls these. They do nothing, because `Terminal` sets the modes.
  setRawMode(): void {}
  ref(): void {}
  unref(): void {}
}

/** Keys that are typed quickly, or over a slow link, arrive as one input. */
function keysOf(input: string, key: InkKey): KeyName[] {
  if (key.tab) return [key.shift ? 'backTab' : 'tab'];
  const named = NAMED.find(([flag]) => key[flag]);
  if (named) return [named[1]];
  // Ink gives a control character as its letter.
  const typed = key.ctrl ? String.fromCharCode(input.charCodeAt(0) % 32) : input;
  return [...typed].flatMap((character) => CONTROLS[character] ?? (character < ' ' ? [] : character));
}

/** Reports each key by its name, in the order in which they were typed. */
export function Keyboard({ onKey }: { onKey(key: KeyName): void }): null {
  useInput(useCallback((input: string, key: InkKey) => keysOf(input, key).forEach(onKey), [onKey]));
  return null;
}
