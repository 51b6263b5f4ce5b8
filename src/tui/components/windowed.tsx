import { Box } from 'ink';
import { createContext, type ReactNode, useContext } from 'react';

export interface SizedBlock {
  height: number;
  content: ReactNode;
}

/** The rows of its content that a pane has in sight, and how many there are in all. */
export const VisibleRows = createContext({ top: 0, height: 0, total: 0 });

/** A full-height column of any length in a `ScrollPane`. Ink lays out only the blocks near the visible ones. */
export function Windowed({ blocks }: { blocks: readonly SizedBlock[] }) {
  const { top, height, total } = useContext(VisibleRows);
  const ownHeight = blocks.reduce((rows, block) => rows + block.height, 0);
  // The pane's few other rows may be above this column or below it.
  const from = top - Math.max(0, total - ownHeight);
  const to = top + height;

  const shown: ReactNode[] = [];
  let [row, skipped] = [0, 0];
  for (const [at, block] of blocks.entries()) {
    if (row >= to) break;
    row += block.height;
    if (row <= from) skipped = row;
    else {
      shown.push(
        <Box key={at} height={block.height} flexDirection="column" flexShrink={0}>
          {block.content}
        </Box>,
      );
    }
  }
  return (
    <Box height={ownHeight} paddingTop={skipped} flexDirection="column" flexShrink={0}>
      {shown}
    </Box>
  );
}
