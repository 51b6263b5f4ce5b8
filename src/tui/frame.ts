import { displayPath } from '../support/paths.js';
import { count } from '../support/text.js';
import { beside, box, inner, type Size, scrollBox } from './boxes.js';
import { clamp, type Mark, type Row, type State, shownRows, VIEWS } from './state.js';
import { fit, type Line, paragraph, restyle, span, spread, widthOf } from './text.js';
import { helpLines, placeLines } from './views/dialogs.js';

// A whole screen from a state. It depends on nothing but the state and the size, so it can be drawn before Ink loads.

export interface Frame {
  lines: Line[];
  /** The list's first line in sight, which moves only when the cursor would leave it. */
  top: number;
  scrollLimit: number;
  pageRows: number;
}

const SMALLEST: Size = { width: 40, height: 12 };
/** From this width the details stand beside the list. */
const WIDE = 130;

const BADGES = { promote: span('P', 'green', 'bold', 'inverse'), restore: span('R', 'red', 'bold', 'inverse') };

const HINTS = {
  Drift: ['p promote', 'r restore', 'Enter review', '/ filter', 'Tab view'],
  History: ['p promote', 'Enter review', '/ filter', 'Tab view'],
  Hooks: ['j/k move', '/ filter', 'Tab view'],
  Doctor: ['j/k move', '/ filter', 'Tab view'],
  review: ['y write', 'n go back', 'j/k scroll'],
  place: ['j/k move it', 'Enter mark it here', 'Esc cancel'],
  help: ['Esc close'],
};

function header({ view, listings, marks, data }: State, width: number): Line {
  const tabs = VIEWS.flatMap((name) => {
    const text = `${name}${listings[name].badge ? ` ${listings[name].badge}` : ''}`;
    return name === view ? [span(` ${text} `, 'cyan', 'inverse', 'bold')] : [span(` ${text} `)];
  });
  const line = [span(width < 60 ? '' : ' hookctl  ', 'bold'), ...tabs];
  const right =
    marks.size > 0
      ? span(`${marks.size} marked `, 'yellow', 'bold')
      : span(`${displayPath(data.comparison.plan.baseline.file)} `, 'dim');
  return widthOf([...line, right]) < width ? spread(line, [right], width) : fit(line, width);
}

function hintLine(hint: string): Line {
  const [key, ...words] = hint.split(' ');
  return [span(` ${key}`, 'cyan', 'bold'), span(` ${words.join(' ')} `)];
}

function footer({ mode, view, positions, notice }: State, width: number): Line[] {
  if (mode.name === 'filter')
    return [
      spread(
        [span(' /', 'cyan', 'bold'), span(positions[view].filter), span(' ', 'inverse')],
        [span('Enter keep  Esc clear ', 'dim')],
        width,
      ),
    ];
  const always = mode.name === 'browse' ? ['? help', 'q quit'].flatMap(hintLine) : [];
  const own = HINTS[mode.name === 'browse' ? view : mode.name].map(hintLine);
  while (own.length > 1 && widthOf([...own.flat(), ...always]) >= width) own.pop();
  const hints = spread(own.flat(), always, width);
  const said = notice ? paragraph(notice.text, width - 2, notice.style).slice(0, 3) : [];
  return [...said.map((line) => fit([span(' '), ...line], width)), hints];
}

function rowLine(row: Row, mark: Mark | undefined, isCurrent: boolean, width: number): Line {
  const badge = mark ? BADGES[mark.action] : span(' ');
  const gutter = [span(isCurrent ? '›' : ' ', 'cyan', 'bold'), ...(row.change ? [badge] : []), span(' ')];
  const room = width - widthOf(gutter);
  const label = fit(row.label(room), room);
  return [...gutter, ...(isCurrent ? restyle(label, () => ['inverse']) : label)];
}

/** Each line of a list: a heading, or the index of a row. */
function outline(rows: readonly Row[]): (string | number)[] {
  return rows.flatMap(({ heading }, at) => (heading && heading !== rows[at - 1]?.heading ? [heading, at] : [at]));
}

function listPane(state: State, rows: readonly Row[], size: Size): { lines: Line[]; top: number } {
  const { view, marks, listings } = state;
  const { cursor, filter, top: lastTop } = state.positions[view];
  const { width, height } = inner(size);
  const entries = outline(rows);
  const at = entries.indexOf(cursor);
  const top = clamp(
    clamp(lastTop, at - height + 1, at - Math.min(1, height - 1)),
    0,
    Math.max(0, entries.length - height),
  );
  const lines = entries.slice(top, top + height).map((entry, index): Line => {
    const row = typeof entry === 'number' ? rows[entry] : undefined;
    // The heading of the first rows stays in sight while they scroll under it.
    if (!row || (index === 0 && row.heading && entry !== cursor)) return [span(row?.heading ?? String(entry), 'bold')];
    return rowLine(row, marks.get(row.id), entry === cursor, width);
  });
  const nothing = paragraph(
    filter && listings[view].rows.length > 0 ? 'Nothing matches. Esc clears the filter.' : listings[view].empty,
    width,
  );
  const title = [span(view, 'bold'), span(filter ? `  /${filter}` : '', 'yellow')];
  const note = rows.length > 0 ? `${cursor + 1} of ${rows.length}` : undefined;
  return { lines: box({ title, lines: rows.length > 0 ? lines : nothing, note, focused: true }, size), top };
}

function browsing(state: State, size: Size): Frame {
  const rows = shownRows(state);
  const row = rows[state.positions[state.view].cursor];
  if (!row) return { ...listPane(state, rows, size), scrollLimit: 0, pageRows: 1 };
  const isWide = size.width >= WIDE;
  // The Hooks view is mostly its list. The others are mostly their details.
  const share = state.view === 'Hooks' ? 0.62 : 0.46;
  const list = isWide
    ? { width: Math.round(size.width * (share - 0.04)), height: size.height }
    : {
        width: size.width,
        height: clamp(outline(state.listings[state.view].rows).length + 2, 4, Math.round(size.height * share)),
      };
  const rest = isWide
    ? { width: size.width - list.width, height: size.height }
    : { width: size.width, height: size.height - list.height };
  const left = listPane(state, rows, list);
  const detail = scrollBox({ title: row.title, lines: row.detail(inner(rest).width) }, rest, state.scroll, 'J/K');
  const lines = isWide ? beside(left.lines, detail.lines) : [...left.lines, ...detail.lines];
  return { lines, top: left.top, scrollLimit: detail.limit, pageRows: Math.max(1, inner(list).height - 1) };
}

function body(state: State, size: Size): Frame {
  const { mode, scroll } = state;
  const { width, height } = inner(size);
  const dialog = (title: string, lines: Line[], offset = scroll): Frame => {
    const shown = scrollBox({ title: [span(title, 'bold')], lines, focused: true }, size, offset, 'j/k');
    return { lines: shown.lines, top: state.positions[state.view].top, scrollLimit: shown.limit, pageRows: height - 1 };
  };
  switch (mode.name) {
    case 'help':
      return dialog('Keys', helpLines(width));
    case 'review':
      return dialog(`Write ${count(mode.proposal.writes.length, 'file')}?`, mode.lines(width));
    case 'place': {
      const { lines, cursor } = placeLines(mode, width);
      return dialog('Place the hook', lines, Math.max(0, cursor - Math.floor(height / 2)));
    }
    default:
      return browsing(state, size);
  }
}

export function composeFrame(state: State, { width, height }: Size): Frame {
  if (width < SMALLEST.width || height < SMALLEST.height) {
    const lines = paragraph(
      `hookctl needs ${SMALLEST.width}x${SMALLEST.height}. Enlarge the window, or press q.`,
      Math.max(1, width),
    );
    return { lines: lines.slice(0, height), top: 0, scrollLimit: 0, pageRows: 0 };
  }
  const foot = footer(state, width);
  const main = body(state, { width, height: height - 1 - foot.length });
  return { ...main, lines: [header(state, width), ...main.lines, ...foot] };
}
