import type { Place } from '../support/errors.js';
import { markAll, toggleMark } from './actions/changes.js';
import { markAllFixes, placeOfFinding, toggleFix } from './actions/doctor.js';
import { askToTest, placeOfHook, startMove, toggleEnabled } from './actions/hooks.js';
import type { KeyName } from './keyboard.js';
import { listLines } from './listings/listing.js';
import { clamp } from './size.js';
import {
  closeDialog,
  currentRow,
  moveCursor,
  type PlaceMode,
  shownRows,
  type UiState,
  VIEWS,
  type ViewName,
} from './state.js';

/** What a key asks of the caller, beyond the change to the state. */
type KeyRequest = 'quit' | 'review' | 'write' | 'testSample' | 'testLast' | { edit: Place } | undefined;

interface Viewport {
  isTooSmall: boolean;
  pageRows: number;
}

const FAR = Number.MAX_SAFE_INTEGER;
const DETAIL_STEP = 3;
const LINE_STEPS = new Map(Object.entries({ j: 1, down: 1, k: -1, up: -1, G: FAR, end: FAR, g: -FAR, home: -FAR }));
const PAGE_STEPS = new Map(Object.entries({ pageDown: 1, pageUp: -1 }));
const VIEW_STEPS = new Map(Object.entries({ tab: 1, right: 1, backTab: -1, left: -1 }));

/** What each view's own keys do. One that returns a place asks for the editor. */
// biome-ignore lint/suspicious/noConfusingVoidType: most actions return nothing
const ACTIONS: Record<ViewName, Record<KeyName, (state: UiState) => Place | void>> = {
  Drift: {
    p: (state) => toggleMark(state, 'Drift', 'promote'),
    r: (state) => toggleMark(state, 'Drift', 'restore'),
    P: (state) => markAll(state, 'Drift', 'promote'),
    R: (state) => markAll(state, 'Drift', 'restore'),
  },
  Hooks: {
    m: startMove,
    d: toggleEnabled,
    t: askToTest,
    o: (state) => placeOfHook(state, true),
    e: (state) => placeOfHook(state, false),
  },
  Doctor: { f: (state) => moveCursor(state, toggleFix(state) ? 1 : 0), F: markAllFixes, o: placeOfFinding },
  History: {
    p: (state) => toggleMark(state, 'History', 'promote'),
    r: (state) => toggleMark(state, 'History', 'restore'),
    P: (state) => markAll(state, 'History', 'promote'),
  },
  Sessions: {},
};

const isMoveKey = (key: KeyName) => LINE_STEPS.has(key) || PAGE_STEPS.has(key);

/** Whether a key acts on the rows of a view. */
export const needsRows = (key: KeyName, view: ViewName) => isMoveKey(key) || key in ACTIONS[view];

/** How many lines a key moves. */
function stepOf(key: KeyName, { pageRows }: Viewport): number {
  return LINE_STEPS.get(key) ?? (PAGE_STEPS.get(key) ?? 0) * pageRows;
}

/** The view that a key changes to, if it is such a key. */
function viewAfter(key: KeyName, view: ViewName): ViewName | undefined {
  const step = VIEW_STEPS.get(key);
  return step ? VIEWS.at((VIEWS.indexOf(view) + step) % VIEWS.length) : VIEWS[Number(key) - 1];
}

/** To the first row under the next heading, or under the one before. */
function moveToHeading(state: UiState, direction: 1 | -1): void {
  const { cursor } = state.positions[state.view];
  const starts = listLines(shownRows(state, state.view)).flatMap(({ row, index, isHeading }) =>
    isHeading || row.isHeading ? index : [],
  );
  const target = direction > 0 ? starts.find((at) => at > cursor) : starts.findLast((at) => at < cursor);
  if (target === undefined) return;
  moveCursor(state, target - cursor);
  // As far as the list can scroll with the cursor in sight, which brings the heading to the top.
  state.positions[state.view].top = FAR;
}

function scrollBy(state: UiState, step: number): void {
  state.scroll = Math.max(0, state.scroll + step);
}

/** The cursor stays on its row for as long as that is shown. */
function setFilter(state: UiState, filter: string): void {
  const position = state.positions[state.view];
  const row = currentRow(state, state.view);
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
  const place = ACTIONS[state.view][key]?.(state);
  if (place) return { edit: place };
  const view = viewAfter(key, state.view);
  if (view) {
    state.view = view;
    state.scroll = 0;
  } else if (isMoveKey(key)) moveCursor(state, stepOf(key, viewport));
  else if (key === ']' || key === '[') moveToHeading(state, key === ']' ? 1 : -1);
  else if (key === 'J' || key === 'K') scrollBy(state, key === 'J' ? DETAIL_STEP : -DETAIL_STEP);
  else if (key === 'u') for (const name of currentRow(state, state.view)?.markKeys ?? []) state.marks.delete(name);
  else if (key === 'U') state.marks.clear();
  else if (key === '/') state.mode = { name: 'filter' };
  else if (key === '?') state.mode = { name: 'help' };
  else if (key === 'escape') setFilter(state, '');
}

/** The dialog stays open if the place is refused. */
function placing(state: UiState, mode: PlaceMode, key: KeyName, step: number): void {
  mode.slot = clamp(mode.slot + step, 0, mode.peers.length);
  if (!['enter', 'p', 'm'].includes(key)) return;
  mode.choose(mode.peers[mode.slot] ?? null);
  closeDialog(state);
}

function inDialog(state: UiState, key: KeyName, viewport: Viewport): KeyRequest {
  const { mode } = state;
  if (mode.name === 'review' && key === 'y') return 'write';
  const mayRun = mode.name === 'test' && (!mode.args || mode.result);
  if (mayRun && (key === 'y' || key === 'l')) return key === 'y' ? 'testSample' : 'testLast';
  const step = stepOf(key === ' ' ? 'pageDown' : key, viewport);
  if (['escape', 'q', 'n', '?'].includes(key)) closeDialog(state);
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
