import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Wrapped } from './wrapped.js';

/** A line of a table of two columns: a short name, and a text that wraps beside it. */
export function Field({ name, children }: { name: ReactNode; children: ReactNode }) {
  return <Wrapped lead={<Box width={10}>{name}</Box>}>{children}</Wrapped>;
}
