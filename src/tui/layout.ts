import { type ListRow, listLines } from './listings/listing.js';
import { type BoxSize, clamp, insidePane } from './size.js';
import { shownRows, type UiState } from './state.js';
import { paragraphHeight } from './wrapping.js';

// How the window is shared among the panes. The keys need this as well as the views, to turn a page and follow the cursor.

export const SMALLEST_WINDOW: BoxSize = { width: 40, height: 12 };
/** From this width the details stand beside the list. */
const WIDE = 130;
const NOTICE_ROWS = 3;
/** The tabs above, and the keys below. */
const FIXED_ROWS = 2;

export const isTooSmall = ({ width, height }: BoxSize) =>
  width < SMALLEST_WINDOW.width || height < SMALLEST_WINDOW.height;

export function noticeHeight({ notice, mode }: UiState, window: BoxSize): number {
  if (!notice || mode.name === 'filter') return 0;
  return Math.min(NOTICE_ROWS, paragraphHeight(notice.text, window.width - 2));
}

/** The room for a view or a dialog. */
export function bodySize(state: UiState, window: BoxSize): BoxSize {
  return { width: window.width, height: window.height - FIXED_ROWS - noticeHeight(state, window) };
}

/** The list's pane and the details' pane, when the list has a row to show. */
export function splitBody({ view, listings }: UiState, { width, height }: BoxSize) {
  // The Hooks view is mostly its list. The others are mostly their details.
  const share = view === 'Hooks' ? { across: 0.58, down: 0.62 } : { across: 0.42, down: 0.46 };
  if (width >= WIDE) {
    const listWidth = Math.round(width * share.across);
    return { isWide: true, list: { width: listWidth, height }, detail: { width: width - listWidth, height } };
  }
  // Size by the unfiltered list, so that the panes keep their size while a filter is typed.
  const needed = listLines<ListRow>(listings[view].rows).length + 2;
  const listHeight = clamp(needed, 4, Math.round(height * share.down));
  return { isWide: false, list: { width, height: listHeight }, detail: { width, height: height - listHeight } };
}

const listHeight = (state: UiState, window: BoxSize) =>
  insidePane(splitBody(state, bodySize(state, window)).list).height;

/** How far PgUp and PgDn go. One line stays in sight. */
export function pageRows(state: UiState, window: BoxSize): number {
  const isList = state.mode.name === 'browse' || state.mode.name === 'filter';
  const height = isList ? listHeight(state, window) : insidePane(bodySize(state, window)).height;
  return Math.max(1, height - 1);
}

/** Moves the list only when the cursor would leave it, or go under the heading on its first line. */
export function keepCursorInSight(state: UiState, window: BoxSize): void {
  if (isTooSmall(window)) return;
  const position = state.positions[state.view];
  const height = listHeight(state, window);
  const lines = listLines(shownRows(state, state.view));
  const cursorLine = lines.findIndex((line) => !line.isHeading && line.index === position.cursor);
  const top = clamp(position.top, cursorLine - height + 1, cursorLine - 1);
  position.top = clamp(top, 0, lines.length - height);
}
