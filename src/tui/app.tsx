import { Box, type Key as InkKey, type Instance, render, Text, useInput } from 'ink';
import { useSyncExternalStore } from 'react';
import type { Controller } from './controller.js';
import type { Key } from './keys.js';
import type { Terminal } from './terminal.js';
import { paintLine } from './text.js';

const NAMED = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'pageUp',
  pageDown: 'pageDown',
  home: 'home',
  end: 'end',
  return: 'enter',
  escape: 'escape',
  backspace: 'backspace',
  delete: 'backspace',
} as const;

const CONTROLS: Record<string, Key> = {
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

/** Keys that are typed quickly, or over a slow link, arrive as one input. */
function keysOf(input: string, key: InkKey): Key[] {
  if (key.tab) return [key.shift ? 'backTab' : 'tab'];
  const named = Object.entries(NAMED).find(([flag]) => key[flag as keyof typeof NAMED]);
  if (named) return [named[1]];
  const typed = key.ctrl ? String.fromCharCode(input.charCodeAt(0) % 32) : input;
  // Esc, with another key close behind it, reads as that key with Alt.
  const prefix = key.meta ? ['escape'] : [];
  return [...prefix, ...[...typed].flatMap((character) => CONTROLS[character] ?? (character < ' ' ? [] : character))];
}

interface Props {
  controller: Controller;
  colour: boolean;
  onKey(key: Key): void;
}

function App({ controller, colour, onKey }: Props) {
  const { lines } = useSyncExternalStore(controller.subscribe, () => controller.frame);
  useInput((input, key) => keysOf(input, key).forEach(onKey));
  const rows = lines.map((line, row) => ({ row, text: paintLine(line, colour) }));
  return (
    <Box flexDirection="column">
      {rows.map(({ row, text }) => (
        <Text key={row} wrap="truncate">
          {text}
        </Text>
      ))}
    </Box>
  );
}

export function mountApp(terminal: Terminal, props: Props): Instance {
  return render(<App {...props} />, {
    stdout: terminal.frames(),
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
    isScreenReaderEnabled: false,
  });
}
