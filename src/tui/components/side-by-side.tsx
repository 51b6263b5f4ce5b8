import { Box } from 'ink';
import { type ReactNode, useMemo } from 'react';
import type { ComparedLine, LinePair } from '../compared-lines.js';
import { Text } from './text.js';
import { type SizedBlock, Windowed } from './windowed.js';
import { wrappedBlock } from './wrapped.js';

const NARROWEST = 70;
/** A line between the columns, with a space on each side. */
const DIVIDER_WIDTH = 3;

const LOOKS = {
  same: { sign: ' ', style: {} },
  note: { sign: ' ', style: { dimColor: true } },
  removed: { sign: '-', style: { color: 'red' } },
  added: { sign: '+', style: { color: 'green' } },
};

type SideTitles = Record<keyof LinePair, string>;

function titleBlock(title: string): SizedBlock {
  const content = (
    <Text bold underline>
      {title}
    </Text>
  );
  return { height: 1, content };
}

function lineBlock({ kind, words }: ComparedLine, width: number): SizedBlock {
  const { sign, style } = LOOKS[kind];
  const lead = <Text {...style} bold={sign !== ' '}>{`${sign} `}</Text>;
  const children = words.map(({ text, isChanged }, at) => (
    <Text key={at} {...style} inverse={isChanged}>
      {text}
    </Text>
  ));
  return wrappedBlock(width, { lead, hang: 2, children });
}

function Columns({ left, right, width }: { left: ReactNode; right: ReactNode; width: number }) {
  return (
    <Box flexGrow={1}>
      <Box width={width} flexDirection="column">
        {left}
      </Box>
      <Box marginX={1} borderStyle="single" borderDimColor borderTop={false} borderRight={false} borderBottom={false} />
      <Box width={width} flexDirection="column">
        {right}
      </Box>
    </Box>
  );
}

function besideEachOther(pairs: readonly LinePair[], titles: SideTitles, width: number): SizedBlock[] {
  const half = Math.floor((width - DIVIDER_WIDTH) / 2);
  const join = (left?: SizedBlock, right?: SizedBlock): SizedBlock => ({
    height: Math.max(left?.height ?? 1, right?.height ?? 1),
    content: <Columns left={left?.content} right={right?.content} width={half} />,
  });
  return [
    join(titleBlock(titles.baseline), titleBlock(titles.live)),
    ...pairs.map(({ baseline, live }) => join(baseline && lineBlock(baseline, half), live && lineBlock(live, half))),
  ];
}

function aboveEachOther(pairs: readonly LinePair[], titles: SideTitles, width: number): SizedBlock[] {
  return (['baseline', 'live'] as const).flatMap((side) => [
    titleBlock(titles[side]),
    ...pairs.flatMap((pair) => pair[side] ?? []).map((line) => lineBlock(line, width)),
  ]);
}

interface SideBySideProps {
  pairs: readonly LinePair[];
  baselineTitle: string;
  liveTitle: string;
  width: number;
}

/** The two sides in columns, or one above the other when there is no room for that. */
export function SideBySide({ pairs, baselineTitle, liveTitle, width }: SideBySideProps) {
  const blocks = useMemo(() => {
    const arrange = width < NARROWEST ? aboveEachOther : besideEachOther;
    return arrange(pairs, { baseline: baselineTitle, live: liveTitle }, width);
  }, [pairs, baselineTitle, liveTitle, width]);
  return <Windowed blocks={blocks} />;
}
