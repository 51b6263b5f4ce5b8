import type { ReactNode } from 'react';
import type { BoxSize } from '../size.js';
import { ScrollPane } from './scroll-pane.js';
import { Text } from './text.js';

interface DialogProps {
  title: string;
  size: BoxSize;
  scroll: number;
  children: ReactNode;
}

/** A pane that takes the place of the view, and has the keys. */
export function Dialog({ title, ...pane }: DialogProps) {
  return <ScrollPane {...pane} title={<Text bold>{title}</Text>} keys="j/k" isFocused />;
}
