import { Box } from 'ink';
import { KeyLine } from './components/key-line.js';
import { Paragraph } from './components/wrapped.js';
import type { Prompt } from './prompt.js';

const ANSWERS: Record<string, boolean> = { y: true, Y: true, n: false, N: false, enter: false };

/** A question to which Enter says no. */
export const yesOrNo = (question: string): Prompt<boolean> => ({
  press: (key) => ANSWERS[key],
  view: ({ width }) => (
    <Box width={width} flexDirection="column" gap={1}>
      <Box flexDirection="column" paddingX={1}>
        <Paragraph>{`${question} [y/N]`}</Paragraph>
      </Box>
      <KeyLine hints={{ y: 'yes', n: 'no' }} always={{ Esc: 'cancel' }} />
    </Box>
  ),
});
