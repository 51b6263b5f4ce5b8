import { Box, type DOMElement, measureElement } from 'ink';
import { createContext, useContext, useLayoutEffect, useRef, useState } from 'react';
import { insidePane } from '../size.js';
import { Pane, type PaneProps } from './pane.js';
import { VisibleRows } from './windowed.js';

/** A callback that receives how far the pane on the screen can scroll. */
export const ScrollLimitListener = createContext<(limit: number) => void>(() => {});

interface ScrollPaneProps extends PaneProps {
  /** The first row to show, which may be past the end. */
  scroll: number;
  /** The keys that scroll the pane, for the note. */
  keys: string;
}

/** A pane that shows as much of its content as fits, and says how much that is. */
export function ScrollPane({ scroll, keys, children, ...pane }: ScrollPaneProps) {
  const { width, height } = insidePane(pane.size);
  const content = useRef<DOMElement>(null);
  const [limit, setLimit] = useState(0);
  const report = useContext(ScrollLimitListener);
  useLayoutEffect(() => {
    const measured = content.current ? Math.max(0, measureElement(content.current).height - height) : 0;
    if (measured !== limit) setLimit(measured);
    report(measured);
    return () => report(0);
  });

  const top = Math.min(scroll, limit);
  const total = height + limit;
  const note = limit > 0 ? `lines ${top + 1}-${top + height} of ${total} · ${keys} scroll` : undefined;
  return (
    <Pane {...pane} note={note}>
      {/* Absolute, so that the pane's height does not squeeze it. */}
      <Box ref={content} position="absolute" width={width} marginTop={-top} flexDirection="column">
        <VisibleRows value={{ top, height, total }}>{children}</VisibleRows>
      </Box>
    </Pane>
  );
}
