import type { ReactNode } from 'react';
import { Spread } from './spread.js';
import { Text } from './text.js';

interface TabsProps {
  title?: string;
  tabs: { name: string; badge?: number }[];
  current: string;
  width: number;
  /** At the far end, if the tabs leave room for it. */
  aside: ReactNode;
}

export function Tabs({ title, tabs, current, width, aside }: TabsProps) {
  const labels = tabs.map(({ name, badge }) => ({ name, text: badge ? ` ${name} ${badge}` : ` ${name}` }));
  const gap = labels.map(({ text }) => `${text} `).join('').length <= width ? ' ' : '';
  const left = (
    <>
      {title && <Text bold>{` ${title}  `}</Text>}
      {labels.map(({ name, text }) => (
        <Text key={name} {...(name === current && { color: 'cyan', inverse: true, bold: true })}>
          {text + gap}
        </Text>
      ))}
    </>
  );
  return <Spread left={left} right={<>{aside} </>} keep={Number.POSITIVE_INFINITY} />;
}
