import { Box } from 'ink';
import { Dialog } from '../components/dialog.js';
import { Field } from '../components/field.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { BoxSize } from '../size.js';
import type { ViewName } from '../state.js';

const SECTIONS: Record<string, Record<string, string>> = {
  Everywhere: {
    'j k ↓ ↑': 'Move. Also PgDn and PgUp, and g and G for the ends',
    '] [': 'The next or the previous file, event or session',
    'J K': 'Scroll the details',
    'Tab 1-5': 'The next view, or that view. Shift-Tab goes back',
    '/': 'Filter the list by words. Esc clears the filter',
    'u U': 'Take off this mark, or all marks',
    Enter: 'See exactly what the marks would write. Then y writes it',
    q: 'Quit. Nothing is written without y',
  },
  'Drift and History': {
    p: 'Mark to promote: the live side goes into the baseline',
    r: "Mark to restore: the baseline's side goes into the live file",
    P: 'Mark all plain edits to promote. Secrets are left out',
    R: 'Mark all that apply would reset',
    '~ + -': 'The live file has another value, has it alone, or lacks it',
    pin: 'Held during a session too',
  },
  Hooks: {
    m: "Mark to move: choose its place in the event's order",
    d: 'Mark to disable, or to enable again',
    t: 'Test it on a sample or on its last real call. It asks first',
    'o e': 'Open its script, or its entry, in $VISUAL or $EDITOR',
  },
  Doctor: {
    'f F': 'Mark this finding to be repaired, or all that are fixable',
    o: 'Open the file in $VISUAL or $EDITOR',
  },
};

function Meanings({ title, of }: { title: string; of: Record<string, string> }) {
  return (
    <Box marginBottom={1} flexDirection="column">
      <Text bold>{title}</Text>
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

/** The keys of the open view come first. */
export function HelpDialog({ view, size, scroll }: { view: ViewName; size: BoxSize; scroll: number }) {
  const sections = Object.entries(SECTIONS).sort(([a], [b]) => Number(b.includes(view)) - Number(a.includes(view)));
  return (
    <Dialog title="Keys" size={size} scroll={scroll}>
      {sections.map(([title, keys]) => (
        <Meanings key={title} title={title} of={keys} />
      ))}
      <Paragraph>Every write is backed up first, and hookctl undo takes it back.</Paragraph>
    </Dialog>
  );
}
