import { Box, type TextProps, Transform } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { wrappedHeight } from '../wrapping.js';
import { Text, unstyled } from './text.js';
import type { SizedBlock } from './windowed.js';

/** A reset, which shows nothing. Ink numbers rows from the first in sight, so a text's own first row needs a sign. */
const FIRST_ROW = '\x1b[0m';
/** When a word ends at the edge, Ink starts the next row with the space that follows it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the space comes after the row's styles
const CARRIED_SPACE = /^((?:\x1b\[\d+m)*) /;

interface WrappedProps {
  /** A column of its own, to the left. */
  lead?: ReactNode;
  /** How much further in the rows after the first start. */
  hang?: number;
  children: ReactNode;
}

/** A line that takes as many rows as it needs. */
export function Wrapped({ lead, hang = 0, children }: WrappedProps) {
  const indent = (row: string) =>
    row.startsWith(FIRST_ROW) ? row.slice(FIRST_ROW.length) : ' '.repeat(hang) + row.replace(CARRIED_SPACE, '$1');
  return (
    <Box flexShrink={0}>
      {lead && <Box flexShrink={0}>{lead}</Box>}
      <Box flexDirection="column" flexBasis={0} flexGrow={1} paddingRight={hang}>
        <Transform transform={indent}>
          {FIRST_ROW}
          <Text>{children}</Text>
        </Transform>
      </Box>
    </Box>
  );
}

/** A wrapped line with its height at this width, for text that may be too long to lay out whole. */
export function wrappedBlock(width: number, { lead, hang = 0, children }: WrappedProps): SizedBlock {
  const text = unstyled(children);
  const room = width - stringWidth(unstyled(lead));
  const fits = stringWidth(text) <= room;
  return {
    height: fits ? 1 : wrappedHeight(text, room - hang),
    content: (
      <Wrapped lead={lead} hang={fits ? 0 : hang}>
        {children}
      </Wrapped>
    ),
  };
}

/** A text in one style, whose own line breaks are kept. */
export function Paragraph({ children, ...style }: Omit<TextProps, 'wrap'> & { children: string }) {
  return children.split('\n').map((line, at) => (
    <Wrapped key={at}>
      <Text {...style}>{line}</Text>
    </Wrapped>
  ));
}
