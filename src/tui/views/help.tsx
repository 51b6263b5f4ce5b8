import { Box } from 'ink';
import { Dialog } from '../components/dialog.js';
import { Field } from '../components/field.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { BoxSize } from '../size.js';

const KEYS = {
  'j k ↓ ↑': 'Move. Also PgDn and PgUp, and g and G for the ends',
  '] [': 'The next or the previous heading: a file, a client or a session',
  'J K': 'Scroll the details',
  'Tab 1-5': 'The next view, or that view. Shift-Tab goes back',
  '/': 'Filter the list by words. Esc clears the filter',
  p: 'Mark to promote: the live side goes into the baseline',
  r: "Mark to restore: the baseline's side goes into the live file",
  'P R': 'Mark every change in the list that way. P leaves secrets out',
  'u U': 'Take off this mark, or all marks',
  Enter: 'See exactly what the marks would write. Then y writes it',
  q: 'Quit. Nothing is written without y',
};

const SIGNS = {
  '~ + -': 'The live file has another value, has it alone, or lacks it',
  pin: 'Held during a session too',
};

function Meanings({ of }: { of: Record<string, string> }) {
  return (
    <Box marginBottom={1} flexDirection="column">
      {Object.entries(of).map(([name, meaning]) => (
        <Field
          key={name}
          name={
            <Text color="cyan" bold>
              {name}
            </Text>
          }
        >
          {meaning}
        </Field>
      ))}
    </Box>
  );
}

export function HelpDialog({ size, scroll }: { size: BoxSize; scroll: number }) {
  return (
    <Dialog title="Keys" size={size} scroll={scroll}>
      <Meanings of={KEYS} />
      <Meanings of={SIGNS} />
      <Paragraph>Every write is backed up first, and hookctl undo takes it back.</Paragraph>
    </Dialog>
  );
}
