import { isMovable } from '../sync/promote/promote-hook.js';
import type { Frame } from './frame.js';
import { markAll, toggleMark } from './marks.js';
import { clamp, currentRow, type State, shownRows, VIEWS } from './state.js';

/** A character, or a name such as `enter`. */
export type Key = string;

/** What a key asks of the caller, beyond the change to the state. */
export type Request = 'quit' | 'review' | 'write' | undefined;

/** How far a key moves, if it is one that moves. */
function stepOf(key: Key, { pageRows }: Frame): number | undefined {
  const far = Number.MAX_SAFE_INTEGER;
  const steps = {
    j: 1,
    down: 1,
    k: -1,
    up: -1,
    pageDown: pageRows,
    pageUp: -pageRows,
    G: far,
    end: far,
    g: -far,
    home: -far,
  };
  return Object.hasOwn(steps, key) ? steps[key as keyof typeof steps] : undefined;
}

function moveCursor(state: State, step: number): void {
  const position = state.positions[state.view];
  position.cursor = clamp(position.cursor + step, 0, shownRows(state).length - 1);
  state.scroll = 0;
}

/** The cursor stays on its row for as long as that is shown. */
function setFilter(state: State, filter: string): void {
  const [position, row] = [state.positions[state.view], currentRow(state)];
  position.filter = filter;
  position.cursor = Math.max(
    0,
    shownRows(state).findIndex(({ id }) => id === row?.id),
  );
  state.scroll = 0;
}

function filtering(state: State, key: Key, frame: Frame): void {
  const { filter } = state.positions[state.view];
  if (key === 'enter' || key === 'escape') state.mode = { name: 'browse' };
  if (key === 'escape') setFilter(state, '');
  else if (key === 'backspace') setFilter(state, [...filter].slice(0, -1).join(''));
  else if ([...key].length === 1) setFilter(state, filter + key);
  else moveCursor(state, stepOf(key, frame) ?? 0);
}

function browsing(state: State, key: Key, frame: Frame): Request {
  const step = stepOf(key, frame);
  const turn = { tab: 1, right: 1, backTab: VIEWS.length - 1, left: VIEWS.length - 1 }[key];
  const view = turn ? VIEWS[(VIEWS.indexOf(state.view) + turn) % VIEWS.length] : VIEWS[Number(key) - 1];
  if (step !== undefined) moveCursor(state, step);
  else if (view) Object.assign(state, { view, scroll: 0 });
  else if (key === 'J' || key === 'K')
    state.scroll = clamp(state.scroll + (key === 'J' ? 3 : -3), 0, frame.scrollLimit);
  else if (key === 'p' || key === 'r')
    moveCursor(state, toggleMark(state, key === 'p' ? 'promote' : 'restore') ? 1 : 0);
  else if (key === 'P' || key === 'R') markAll(state, key === 'P' ? 'promote' : 'restore');
  else if (key === 'u') state.marks.delete(currentRow(state)?.id ?? '');
  else if (key === 'U') state.marks.clear();
  else if (key === '/') state.mode = { name: 'filter' };
  else if (key === '?') state.mode = { name: 'help' };
  else if (key === 'escape') setFilter(state, '');
  else if (key === 'enter') return 'review';
  return key === 'q' ? 'quit' : undefined;
}

function inDialog(state: State, key: Key, frame: Frame): Request {
  const { mode } = state;
  const step = stepOf(key === ' ' ? 'pageDown' : key, frame) ?? 0;
  if (['escape', 'q', 'n', '?'].includes(key)) state.mode = { name: 'browse' };
  else if (mode.name !== 'place') state.scroll = clamp(state.scroll + step, 0, frame.scrollLimit);
  else {
    const movable = mode.hook.chain.filter(isMovable);
    mode.slot = clamp(mode.slot + step, 0, movable.length);
    if (key !== 'enter' && key !== 'p') return undefined;
    state.marks.set(mode.row, { action: 'promote', change: mode.change, before: movable[mode.slot]?.id ?? null });
    state.mode = { name: 'browse' };
    moveCursor(state, 1);
  }
  return key === 'y' && mode.name === 'review' ? 'write' : undefined;
}

/** Changes the state as a key asks. `frame` is what the user sees. */
export function pressKey(state: State, key: Key, frame: Frame): Request {
  const { name } = state.mode;
  // In a window too small to show anything, no key may act unseen.
  if (key === 'interrupt' || frame.pageRows === 0) return key === 'interrupt' || key === 'q' ? 'quit' : undefined;
  state.notice = undefined;
  if (name === 'filter') return void filtering(state, key, frame);
  const request = name === 'browse' ? browsing(state, key, frame) : inDialog(state, key, frame);
  if (state.mode.name !== name) state.scroll = 0;
  return request;
}
