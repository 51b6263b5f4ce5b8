import { Box } from 'ink';
import { displayPath } from '../../support/paths.js';
import { FilterLine, type KeyHints, KeyLine } from '../components/key-line.js';
import { Tabs } from '../components/tabs.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import { bodySize, isTooSmall, noticeHeight, SMALLEST_WINDOW } from '../layout.js';
import { currentRow, type UiState, VIEWS } from '../state.js';
import { DoctorView } from './doctor.js';
import { DriftView } from './drift.js';
import { HelpDialog } from './help.js';
import { HistoryView } from './history.js';
import { HooksView } from './hooks.js';
import type { ViewProps } from './list-view.js';
import { PlaceDialog } from './place.js';
import { ReviewDialog } from './review.js';
import { SessionsView } from './sessions.js';
import { TestDialog } from './test.js';

const VIEW_COMPONENTS = {
  Drift: DriftView,
  Hooks: HooksView,
  Doctor: DoctorView,
  History: HistoryView,
  Sessions: SessionsView,
};

const IN_ANY_LIST = { Tab: 'view', '/': 'filter' };
const HINTS = {
  Drift: { p: 'promote', r: 'restore', Enter: 'review', ...IN_ANY_LIST },
  History: { p: 'promote', Enter: 'review', ...IN_ANY_LIST },
  Hooks: { m: 'move', d: 'disable', t: 'test', o: 'open', Enter: 'review', ...IN_ANY_LIST },
  Doctor: { f: 'fix', F: 'fix all', o: 'open', Enter: 'review', ...IN_ANY_LIST },
  Sessions: { 'j/k': 'move', ']/[': 'session', ...IN_ANY_LIST },
  disabled: { d: 'enable', o: 'open', Enter: 'review', ...IN_ANY_LIST },
  review: { y: 'write', n: 'go back', 'j/k': 'scroll' },
  place: { 'j/k': 'move it', Enter: 'mark it here', Esc: 'cancel' },
  help: { Esc: 'close', 'j/k': 'scroll' },
  test: { y: 'run on a sample', l: 'on the last call', Esc: 'cancel' },
  testing: { Esc: 'stop' },
  tested: { Esc: 'close', y: 'run on a sample', l: 'on the last call', 'j/k': 'scroll' },
} satisfies Record<string, KeyHints>;

/** Below this width the tabs need the room of the program's name. */
const TITLED_WIDTH = 70;

function Header({ state: { view, listings, marks, data }, size }: ViewProps) {
  const tabs = VIEWS.map((name) => ({ name, badge: listings[name].badge }));
  const aside =
    marks.size > 0 ? (
      <Text color="yellow" bold>
        {marks.size} marked
      </Text>
    ) : (
      <Text dimColor>
        {data.comparison ? displayPath(data.comparison.plan.baseline.file) : !data.broken && 'no baseline'}
      </Text>
    );
  return (
    <Tabs
      title={size.width < TITLED_WIDTH ? undefined : 'hookctl'}
      tabs={tabs}
      width={size.width}
      current={view}
      aside={aside}
    />
  );
}

function Body({ state, size }: ViewProps) {
  const { mode, scroll, view } = state;
  if (mode.name === 'help') return <HelpDialog view={view} size={size} scroll={scroll} />;
  if (mode.name === 'review') return <ReviewDialog review={mode} size={size} scroll={scroll} />;
  if (mode.name === 'place') return <PlaceDialog placing={mode} size={size} />;
  if (mode.name === 'test') return <TestDialog test={mode} size={size} scroll={scroll} />;
  const View = VIEW_COMPONENTS[view];
  return <View state={state} size={size} />;
}

function Footer({ state }: { state: UiState }) {
  const { mode, view, positions } = state;
  if (mode.name === 'filter') return <FilterLine filter={positions[view].filter} />;
  if (mode.name === 'browse') {
    const isDisabled = view === 'Hooks' && currentRow(state, view)?.kind === 'disabled';
    return <KeyLine hints={isDisabled ? HINTS.disabled : HINTS[view]} always={{ '?': 'help', q: 'quit' }} />;
  }
  if (mode.name === 'test' && mode.args) return <KeyLine hints={mode.result ? HINTS.tested : HINTS.testing} />;
  return <KeyLine hints={HINTS[mode.name]} />;
}

/** The whole window. */
export function Screen({ state, size }: ViewProps) {
  if (isTooSmall(size)) {
    const { width, height } = SMALLEST_WINDOW;
    return <Paragraph>{`hookctl needs ${width}x${height}. Enlarge the window, or press q.`}</Paragraph>;
  }
  const { notice } = state;
  return (
    <Box {...size} flexDirection="column">
      <Header state={state} size={size} />
      <Body state={state} size={bodySize(state, size)} />
      {notice && (
        <Box height={noticeHeight(state, size)} paddingX={1} flexDirection="column" overflowY="hidden">
          <Paragraph color={notice.colour}>{notice.text}</Paragraph>
        </Box>
      )}
      <Footer state={state} />
    </Box>
  );
}
