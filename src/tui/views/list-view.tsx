import { Box } from 'ink';
import type { ComponentType } from 'react';
import { List } from '../components/list.js';
import { Pane } from '../components/pane.js';
import { ScrollPane } from '../components/scroll-pane.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import { splitBody } from '../layout.js';
import { type BoxSize, insidePane } from '../size.js';
import { type RowOfView, shownRows, type UiState, type ViewName } from '../state.js';

export interface ViewProps {
  state: UiState;
  size: BoxSize;
}

interface ListViewProps<View extends ViewName> extends ViewProps {
  view: View;
  /** A row's line in the list. */
  Label: ComponentType<{ row: RowOfView[View] }>;
  /** The title of a row's details. */
  Title: ComponentType<{ row: RowOfView[View] }>;
  Detail: ComponentType<{ row: RowOfView[View]; width: number }>;
}

/** What every view is: a list, and the details of the row under the cursor. */
export function ListView<View extends ViewName>({ state, size, view, Label, Title, Detail }: ListViewProps<View>) {
  const { cursor, top, filter } = state.positions[view];
  const rows = shownRows(state, view);
  const row = rows[cursor];
  const title = (
    <>
      <Text bold>{view}</Text>
      {filter && <Text color="yellow">{`  /${filter}`}</Text>}
    </>
  );
  if (!row) {
    const listing = state.listings[view];
    return (
      <Pane title={title} size={size} isFocused>
        <Paragraph>{listing.rows.length > 0 ? 'Nothing matches. Esc clears the filter.' : listing.empty}</Paragraph>
      </Pane>
    );
  }

  const { isWide, list, detail } = splitBody(state, size);
  return (
    <Box flexDirection={isWide ? 'row' : 'column'}>
      <Pane title={title} note={`${cursor + 1} of ${rows.length}`} size={list} isFocused>
        <List rows={rows} Label={Label} marks={state.marks} cursor={cursor} top={top} size={insidePane(list)} />
      </Pane>
      <ScrollPane title={<Title row={row} />} size={detail} scroll={state.scroll} keys="J/K">
        <Detail row={row} width={insidePane(detail).width} />
      </ScrollPane>
    </Box>
  );
}
