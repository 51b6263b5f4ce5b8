import type { ReactNode } from 'react';
import { Spread } from './spread.js';
import { Text } from './text.js';

interface TabsProps {
  title?: string;
  tabs: { name: string; badge?: number }[];
  current: string;
  /** At the far end, if the tabs leave room for it. */
  aside: ReactNode;
}

export function Tabs({ title, tabs, current, aside }: TabsProps) {
  const left = (
    <>
      {title && <Text bold>{` ${title}  `}</Text>}
      {tabs.map(({ name, badge }) => (
        <Text key={name} {...(name === current && { color: 'cyan', inverse: true, bold: true })}>
          {badge ? ` ${name} ${badge} ` : ` ${name} `}
        </Text>
      ))}
    </>
  );
  return <Spread left={left} right={<>{aside} </>} keep={Number.POSITIVE_INFINITY} />;
}
