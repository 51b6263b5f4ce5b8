import { Box } from 'ink';
import { KeyLine } from './components/key-line.js';
import { List } from './components/list.js';
import { Pane } from './components/pane.js';
import { Text } from './components/text.js';
import { Paragraph } from './components/wrapped.js';
import type { KeyName } from './keyboard.js';
import { listLines } from './listings/listing.js';
import type { Prompt } from './prompt.js';
import { type BoxSize, clamp, insidePane } from './size.js';

export interface ChecklistItem {
  id: string;
  heading: string;
  text: string;
  /** Shown while the cursor is on the item. */
  help: string;
  isTicked: boolean;
}

/** Below the list: the current row in full, its help, and the keys. */
const TEXT_ROWS = 2;
const HELP_ROWS = 2;
const KEYS = { Space: 'tick', a: 'whole group', Tab: 'next group' };

const paneSize = ({ width, height }: BoxSize) => ({ width, height: Math.max(4, height - TEXT_ROWS - HELP_ROWS - 1) });

const Label = ({ row }: { row: ChecklistItem }) => <Text>{`[${row.isTicked ? 'x' : ' '}] ${row.text}`}</Text>;

function Footnote({ text, rows, isDim }: { text?: string; rows: number; isDim?: boolean }) {
  return (
    <Box height={rows} flexShrink={0} flexDirection="column" paddingX={1} overflowY="hidden">
      <Paragraph dimColor={isDim}>{text ?? ''}</Paragraph>
    </Box>
  );
}

/** A prompt whose answer is the ids of the items that are ticked. Neighbours with one heading are a group. */
export function checklist(title: string, items: readonly ChecklistItem[]): Prompt<Set<string>> {
  const rows = items.map((item) => ({ ...item, words: () => item.text }));
  const lines = listLines(rows);
  const starts = lines.filter(({ isHeading }) => isHeading).map(({ index }) => index);
  const ticked = () => rows.filter(({ isTicked }) => isTicked);
  let [cursor, top] = [0, 0];

  function toggle(some: ChecklistItem[]): void {
    const isTicked = !some.every((row) => row.isTicked);
    for (const row of some) row.isTicked = isTicked;
  }

  function destination(key: KeyName, page: number): number {
    const places: Record<KeyName, number | undefined> = {
      up: cursor - 1,
      k: cursor - 1,
      down: cursor + 1,
      j: cursor + 1,
      pageUp: cursor - page,
      pageDown: cursor + page,
      home: 0,
      end: rows.length,
      tab: starts.find((start) => start > cursor) ?? 0,
      backTab: starts.findLast((start) => start < cursor) ?? starts.at(-1),
    };
    return clamp(places[key] ?? cursor, 0, rows.length - 1);
  }

  return {
    press(key, size) {
      if (key === ' ') toggle(rows.slice(cursor, cursor + 1));
      if (key === 'a') toggle(rows.filter(({ heading }) => heading === rows[cursor]?.heading));
      cursor = destination(key, insidePane(paneSize(size)).height - 1);
      return key === 'enter' ? new Set(ticked().map(({ id }) => id)) : undefined;
    },
    view(size) {
      const room = insidePane(paneSize(size));
      const cursorLine = lines.findIndex(({ index, isHeading }) => index === cursor && !isHeading);
      top = clamp(clamp(top, cursorLine - room.height + 1, cursorLine - 1), 0, lines.length - room.height);
      return (
        <Box {...size} flexDirection="column">
          <Pane title={title} note={`${ticked().length} of ${rows.length} ticked`} size={paneSize(size)} isFocused>
            <List rows={rows} Label={Label} marks={new Map()} cursor={cursor} top={top} size={room} />
          </Pane>
          <Footnote text={rows[cursor]?.text.slice(0, size.width * TEXT_ROWS)} rows={TEXT_ROWS} />
          <Footnote text={rows[cursor]?.help} rows={HELP_ROWS} isDim />
          <KeyLine hints={KEYS} always={{ Enter: 'import', Esc: 'cancel' }} />
        </Box>
      );
    },
  };
}
