import { Box } from 'ink';
import type { ComponentType } from 'react';
import { type ListRow, listLines } from '../listings/listing.js';
import type { BoxSize } from '../size.js';
import type { Mark } from '../state.js';
import { Spread } from './spread.js';
import { Highlight, Text } from './text.js';

const BADGES: Record<Mark['action'], { letter: string; colour: string }> = {
  promote: { letter: 'P', colour: 'green' },
  restore: { letter: 'R', colour: 'red' },
  move: { letter: 'M', colour: 'yellow' },
  disable: { letter: 'D', colour: 'red' },
  enable: { letter: 'E', colour: 'green' },
  fix: { letter: 'F', colour: 'green' },
};

function MarkBadge({ action }: { action?: Mark['action'] }) {
  if (!action) return <Text> </Text>;
  const { letter, colour } = BADGES[action];
  return (
    <Text color={colour} bold inverse>
      {letter}
    </Text>
  );
}

interface ListItemProps<Row> {
  row: Row;
  Label: ComponentType<{ row: Row }>;
  width: number;
  isCurrent: boolean;
  action?: Mark['action'];
}

function ListItem<Row extends ListRow>({ row, Label, width, isCurrent, action }: ListItemProps<Row>) {
  const gutter = row.markKeys ? 3 : 2;
  return (
    <Box height={1} flexShrink={0}>
      <Box width={gutter}>
        <Text color="cyan" bold>
          {isCurrent ? '›' : ' '}
        </Text>
        {row.markKeys && <MarkBadge action={action} />}
      </Box>
      <Box width={width - gutter}>
        <Highlight value={isCurrent}>
          {/* A box can have a background colour but cannot be inverse, and the bar must show without colour. */}
          {isCurrent && (
            <Box position="absolute">
              <Text>{' '.repeat(width - gutter)}</Text>
            </Box>
          )}
          <Label row={row} />
        </Highlight>
      </Box>
    </Box>
  );
}

interface ListProps<Row> {
  rows: readonly Row[];
  Label: ComponentType<{ row: Row }>;
  marks: ReadonlyMap<string, Mark>;
  cursor: number;
  /** The first line in sight. */
  top: number;
  size: BoxSize;
}

/** Rows under their headings. Only those in sight are laid out. */
export function List<Row extends ListRow>({ rows, Label, marks, cursor, top, size }: ListProps<Row>) {
  const lines = listLines(rows).slice(top, top + size.height);
  return lines.map(({ row, index, isHeading }, at) => {
    const isCurrent = index === cursor;
    // The heading of the first rows stays in sight while they scroll under it.
    const isUnderHeading = at === 0 && row.heading && !isCurrent;
    return isHeading || isUnderHeading ? (
      <Spread
        key={`above ${index}`}
        left={<Text bold>{row.heading}</Text>}
        right={<Text dimColor>{row.aside}</Text>}
        keep={24}
      />
    ) : (
      <ListItem
        key={index}
        row={row}
        Label={Label}
        width={size.width}
        isCurrent={isCurrent}
        action={row.markKeys?.map((key) => marks.get(key)?.action).find(Boolean)}
      />
    );
  });
}
