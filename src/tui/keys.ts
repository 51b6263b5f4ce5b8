import { isMovable } from '../sync/promote/promote-hook.js';
import type { KeyName } from './keyboard.js';
import { listLines } from './listings/listing.js';
import { markAll, toggleMark } from './marks.js';
import { clamp } from './size.js';
import { currentRow, type PlaceMode, shownRows, type UiState, VIEWS, type ViewName } from './state.js';

/** What a key asks of the caller, beyond the change to the state. */
type KeyRequest = 'quit' | 'review' | 'write' | undefined;

interface Viewport {
  isTooSmall: boolean;
  pageRows: number;
}

const FAR = Number.MAX_SAFE_INTEGER;
const DETAIL_STEP = 3;
const LINE_STEPS = new Map(Object.entries({ j: 1, down: 1, k: -1, up: -1, G: FAR, end: FAR, g: -FAR, home: -FAR }));
const PAGE_STEPS = new Map(Object.entries({ pageDown: 1, pageUp: -1 }));
const VIEW_STEPS = new Map(Object.entries({ tab: 1, right: 1, backTab: -1, left: -1 }));

export const isMoveKey = (key: KeyName) => LINE_STEPS.has(key) || PAGE_STEPS.has(key);

/** How many lines a key moves. */
function stepOf(key: KeyName, { pageRows }: Viewport): number {
  return LINE_STEPS.get(key) ?? (PAGE_STEPS.get(key) ?? 0) * pageRows;
}

/** The view that a key changes to, if it is such a key. */
function viewAfter(key: KeyName, view: ViewName): ViewName | undefined {
  const step = VIEW_STEPS.get(key);
  return step ? VIEWS.at((VIEWS.indexOf(view) + step) % VIEWS.length) : VIEWS[Number(key) - 1];
}

function moveCursor(state: UiState, step: number): void {
  const position = state.positions[state.view];
  position.cursor = clamp(position.cursor + step, 0, shownRows(state, state.view).length - 1);
  state.scroll = 0;
}

/** To the first row under the next heading, or under the one before. */
function moveToHeading(state: UiState, direction: 1 | -1): void {
  const { cursor } = state.positions[state.view];
  const starts = listLines(shownRows(state, state.view)).flatMap(({ index, isHeading }) => (isHeading ? index : []));
  const target = direction > 0 ? starts.find((at) => at > cursor) : starts.findLast((at) => at < cursor);
  moveCursor(state, (target ?? cursor) - cursor);
}

function scrollBy(state: UiState, step: number): void {
  state.scroll = Math.max(0, state.scroll + step);
}

/** The cursor stays on its row for as long as that is shown. */
function setFilter(state: UiState, filter: string): void {
  const position = state.positions[state.view];
  const row = currentRow(state);
  position.filter = filter;
  const at = shownRows(state, state.view).findIndex(({ id }) => id === row?.id);
  position.cursor = Math.max(0, at);
  state.scroll = 0;
}

function filtering(state: UiState, key: KeyName, viewport: Viewport): undefined {
  const { filter } = state.positions[state.view];
  const isCharacter = [...key].length === 1;
  if (key === 'enter' || key === 'escape') state.mode = { name: 'browse' };
  if (key === 'escape') setFilter(state, '');
  else if (key === 'backspace') setFilter(state, [...filter].slice(0, -1).join(''));
  else if (isCharacter) setFilter(state, filter + key);
  else moveCursor(state, stepOf(key, viewport));
}

function browsing(state: UiState, key: KeyName, viewport: Viewport): KeyRequest {
  if (key === 'q') return 'quit';
  if (key === 'enter') return 'review';
  const view = viewAfter(key, state.view);
  if (view) {
    state.view = view;
    state.scroll = 0;
  } else if (isMoveKey(key)) moveCursor(state, stepOf(key, viewport));
  else if (key === ']' || key === '[') moveToHeading(state, key === ']' ? 1 : -1);
  else if (key === 'J' || key === 'K') scrollBy(state, key === 'J' ? DETAIL_STEP : -DETAIL_STEP);
  else if (key === 'p' || key === 'r') {
    const isMarked = toggleMark(state, key === 'p' ? 'promote' : 'restore');
    moveCursor(state, isMarked ? 1 : 0);
  } else if (key === 'P' || key === 'R') markAll(state, key === 'P' ? 'promote' : 'restore');
  else if (key === 'u') state.marks.delete(currentRow(state)?.id ?? '');
  else if (key === 'U') state.marks.clear();
  else if (key === '/') state.mode = { name: 'filter' };
  else if (key === '?') state.mode = { name: 'help' };
  else if (key === 'escape') setFilter(state, '');
}

function placing(state: UiState, mode: PlaceMode, key: KeyName, step: number): void {
  const movable = mode.hook.chain.filter(isMovable);
  mode.slot = clamp(mode.slot + step, 0, movable.length);
  if (key !== 'enter' && key !== 'p') return;
  state.marks.set(mode.rowId, { action: 'promote', change: mode.change, before: movable[mode.slot]?.id ?? null });
  state.mode = { name: 'browse' };
  moveCursor(state, 1);
}

function inDialog(state: UiState, key: KeyName, viewport: Viewport): KeyRequest {
  const { mode } = state;
  if (mode.name === 'review' && key === 'y') return 'write';
  const step = stepOf(key === ' ' ? 'pageDown' : key, viewport);
  if (['escape', 'q', 'n', '?'].includes(key)) state.mode = { name: 'browse' };
  else if (mode.name === 'place') placing(state, mode, key, step);
  else scrollBy(state, step);
}

/** Changes the state as a key asks. `scroll` may end up past the end of a pane, whose length is not known here. */
export function pressKey(state: UiState, key: KeyName, viewport: Viewport): KeyRequest {
  if (key === 'interrupt') return 'quit';
  // In a window too small to show anything, no key may act unseen.
  if (viewport.isTooSmall) return key === 'q' ? 'quit' : undefined;
  state.notice = undefined;
  const { name } = state.mode;
  if (name === 'filter') return filtering(state, key, viewport);
  const request = name === 'browse' ? browsing(state, key, viewport) : inDialog(state, key, viewport);
  if (state.mode.name !== name) state.scroll = 0;
  return request;
}
