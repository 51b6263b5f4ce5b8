import { Box } from 'ink';
import { useMemo } from 'react';
import { shellQuote } from '../../support/text.js';
import type { TestResult } from '../actions/hook-test.js';
import { Dialog } from '../components/dialog.js';
import { Text } from '../components/text.js';
import { Windowed } from '../components/windowed.js';
import { Paragraph, wrappedBlock } from '../components/wrapped.js';
import { type BoxSize, insidePane } from '../size.js';
import type { TestMode } from '../state.js';
import { KeyEffect } from './change.js';
import { describeAction, Fact } from './hook.js';

function Question({ row: { hook } }: TestMode) {
  return (
    <>
      <Fact name="Runs" text={describeAction(hook)} />
      <Box marginY={1} flexDirection="column">
        <Paragraph color="yellow">
          This runs the hook for real, so whatever it writes, deletes or sends stays done. It gets HOOKCTL_TEST=1.
        </Paragraph>
      </Box>
      <KeyEffect name="y" text={`Runs it on a sample ${hook.event}.`} />
      <KeyEffect name="l" text="Runs it on the latest real call that it matched." />
    </>
  );
}

function Verdict({ code }: TestResult) {
  if (code === 0) return <Paragraph color="green">The hook ran without a fault.</Paragraph>;
  return <Paragraph color="red">{code === 1 ? 'The hook has a fault.' : 'The hook could not be tested.'}</Paragraph>;
}

function Output({ output, width }: TestResult & { width: number }) {
  const blocks = useMemo(
    () =>
      output.split('\n').map((line) => {
        const [, indent = '', text] = /^( {0,16})(.*)$/s.exec(line) ?? [];
        return wrappedBlock(width, { lead: indent && <Text>{indent}</Text>, hang: 2, children: text || ' ' });
      }),
    [output, width],
  );
  return <Windowed blocks={blocks} />;
}

/** First the question whether to run the hook, and then what `hookctl test` says of it. */
export function TestDialog({ test, size, scroll }: { test: TestMode; size: BoxSize; scroll: number }) {
  const { row, args, result } = test;
  return (
    <Dialog title={`Test ${row.hook.id} on ${row.hook.event}${args ? '' : '?'}`} size={size} scroll={scroll}>
      {!args && <Question {...test} />}
      {args && (result ? <Verdict {...result} /> : <Paragraph color="yellow">Running…</Paragraph>)}
      {args && (
        <Box marginBottom={1} flexDirection="column">
          <Paragraph dimColor>{`$ hookctl ${args.map(shellQuote).join(' ')}`}</Paragraph>
        </Box>
      )}
      {result && <Output {...result} width={insidePane(size).width} />}
    </Dialog>
  );
}
