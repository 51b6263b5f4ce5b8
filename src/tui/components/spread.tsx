import { Box } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { Text, unstyled } from './text.js';

interface SpreadProps {
  left: ReactNode;
  right: ReactNode;
  /** How many cells of `left` matter more than `right`. */
  keep?: number;
}

/** One row: `left`, cut short if need be, and `right` at the far end. With no room, `right` wraps out of sight. */
export function Spread({ left, right, keep = 12 }: SpreadProps) {
  // Measuring takes time, and twice as many characters as cells are enough.
  const least = Math.min(keep, stringWidth(unstyled(left).slice(0, keep * 2)));
  return (
    <Box width="100%" height={1} flexShrink={0} flexWrap="wrap" overflowY="hidden">
      <Box flexBasis={least} flexGrow={1}>
        <Text>{left}</Text>
      </Box>
      {/* It must be able to shrink: Yoga ignores the flexBasis of a box that is the only flexible one. */}
      <Box flexShrink={1} marginLeft={1}>
        <Text>{right}</Text>
      </Box>
    </Box>
  );
}
