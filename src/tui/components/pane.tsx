import { Box } from 'ink';
import type { ReactNode } from 'react';
import { type BoxSize, insidePane } from '../size.js';
import { Text } from './text.js';

export interface PaneProps {
  title: ReactNode;
  size: BoxSize;
  isFocused?: boolean;
  children: ReactNode;
}

/** A box with a title in its upper border, and a note at the right of its lower one if there is room. */
export function Pane({ title, note, size, isFocused, children }: PaneProps & { note?: string }) {
  const hasNote = note !== undefined && note.length < insidePane(size).width - 2;
  return (
    <Box {...size} flexShrink={0}>
      <Box
        {...size}
        flexDirection="column"
        paddingX={1}
        overflowY="hidden"
        borderStyle="round"
        borderColor={isFocused ? 'cyan' : undefined}
        borderDimColor={!isFocused}
      >
        {children}
      </Box>
      {/* Ink's borders take no text, so these are laid over them. */}
      <Box position="absolute" width={size.width} paddingX={2}>
        <Gap />
        <Text>{title}</Text>
        <Gap />
      </Box>
      {hasNote && (
        <Box position="absolute" {...size} paddingX={2} alignItems="flex-end" justifyContent="flex-end">
          <Text dimColor> {note} </Text>
        </Box>
      )}
    </Box>
  );
}

/** A space that covers the border, which a margin would not. */
function Gap() {
  return (
    <Box flexShrink={0}>
      <Text> </Text>
    </Box>
  );
}
