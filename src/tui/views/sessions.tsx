import { Box } from 'ink';
import { CLIENTS } from '../../clients/index.js';
import { type BlockedRun, isBlock } from '../../history/blocks.js';
import { detailsOf, durationOf, outcomeOf } from '../../history/describe.js';
import type { TimelineEvent, TimelineRun } from '../../history/timeline.js';
import type { RunRecord } from '../../store/ledger.js';
import { count } from '../../support/text.js';
import { localTime } from '../../support/time.js';
import { formatTokens } from '../../support/tokens.js';
import { Field } from '../components/field.js';
import { Spread } from '../components/spread.js';
import { Text, type Tint } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { SessionRow } from '../listings/sessions.js';
import { ListView, type ViewProps } from './list-view.js';

const LINES_SHOWN = 40;
const LINE_LENGTH = 1000;

function tintOf(run: RunRecord): Tint {
  const outcome = outcomeOf(run);
  if (outcome === 'muted' || outcome === 'skipped') return { dimColor: true };
  if (outcome === 'ok') return { color: 'green' };
  return { color: run.error ? 'red' : 'yellow' };
}

const nameOf = ({ event, subject }: TimelineEvent) => [event, subject].filter(Boolean).join(' ');

/** The run that matters most, or else how many there were. */
function EventSummary({ runs, notes }: TimelineEvent) {
  const held = runs.map(({ run }) => run).filter(isBlock);
  const worst = held.find(({ error }) => !error) ?? held[0];
  if (worst) return <Text {...tintOf(worst)}>{`${worst.hook} ${outcomeOf(worst)}`}</Text>;
  const context = runs.reduce((sum, { run }) => sum + (run.context ?? 0), 0);
  const parts = [
    context > 0 && formatTokens(context),
    notes.length > 0 && count(notes.length, 'note'),
    runs.length > 0 && count(runs.length, 'hook'),
  ];
  return <Text dimColor>{parts.filter(Boolean).join(', ')}</Text>;
}

function Label({ row: { event } }: { row: SessionRow }) {
  const left = (
    <>
      <Text dimColor>{localTime(event.time).slice(11)} </Text>
      {nameOf(event)}
    </>
  );
  return <Spread left={left} right={<EventSummary {...event} />} keep={19} />;
}

function Title({ row: { event } }: { row: SessionRow }) {
  return (
    <Text>
      <Text bold>{nameOf(event)}</Text>
      {`  ${localTime(event.time)}`}
    </Text>
  );
}

/** A call can hold a whole file. */
function Fact({ name, text }: { name: string; text: string }) {
  const lines = text.split('\n');
  const more = lines.length > LINES_SHOWN ? [`… ${lines.length - LINES_SHOWN} more lines`] : [];
  return [...lines.slice(0, LINES_SHOWN), ...more].map((line, at) => (
    <Field key={at} name={<Text dimColor>{at === 0 ? name : ''}</Text>}>
      {line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line}
    </Field>
  ));
}

function Run({ run, scope, block }: TimelineRun & { block?: BlockedRun }) {
  const left = (
    <>
      <Text bold>{run.hook}</Text>
      <Text dimColor>{scope.kind === 'user' ? "  the user's" : ''}</Text>
    </>
  );
  const right = (
    <>
      <Text dimColor>{`${run.context ? formatTokens(run.context) : ''} ${durationOf(run).padStart(7)} `}</Text>
      <Text {...tintOf(run)}>{outcomeOf(run).padEnd(7)}</Text>
    </>
  );
  return (
    <>
      <Spread left={left} right={right} />
      <Box paddingLeft={2} flexDirection="column">
        {(block ? detailsOf(block) : []).map(([name, text]) => (
          <Fact key={name} name={name} text={text} />
        ))}
        {run.malformed && <Fact name="problem" text={run.malformed} />}
      </Box>
    </>
  );
}

function Detail({ row }: { row: SessionRow }) {
  const { runs, notes } = row.event;
  const blocks = row.explain();
  const held = runs.filter(({ run }) => isBlock(run));
  return (
    <>
      {runs.map((each, at) => (
        <Run key={at} {...each} block={blocks[held.indexOf(each)]} />
      ))}
      {notes.map(({ hook, text }, at) => (
        <Fact key={at} name="note" text={`${hook}: ${text}`} />
      ))}
      {runs.length + notes.length === 0 && (
        <Paragraph dimColor>No run of a hook is on record for this event.</Paragraph>
      )}
      <Box marginTop={1} flexDirection="column">
        <Fact name="session" text={`${row.session.id} (${CLIENTS[row.session.client]?.title ?? row.session.client})`} />
      </Box>
    </>
  );
}

export function SessionsView(props: ViewProps) {
  return <ListView {...props} view="Sessions" Label={Label} Title={Title} Detail={Detail} />;
}
