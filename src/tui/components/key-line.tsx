import { Box } from 'ink';
import { Spread } from './spread.js';
import { Text } from './text.js';

/** What each key does. */
export type KeyHints = Record<string, string>;

function Hints({ hints }: { hints: KeyHints }) {
  return Object.entries(hints).map(([key, does]) => (
    <Box key={key} flexShrink={0} paddingX={1} gap={1}>
      <Text color="cyan" bold>
        {key}
      </Text>
      <Text>{does}</Text>
    </Box>
  ));
}

/** The keys that can be pressed. The last of `hints` wrap out of sight when there is no room, and `always` stay. */
export function KeyLine({ hints, always = {} }: { hints: KeyHints; always?: KeyHints }) {
  return (
    <Box height={1}>
      <Box flexBasis={0} flexGrow={1} marginRight={1} flexWrap="wrap" overflowY="hidden">
        <Hints hints={hints} />
      </Box>
      <Hints hints={always} />
    </Box>
  );
}

/** Takes the key line's place while a filter is typed. */
export function FilterLine({ filter }: { filter: string }) {
  const typed = (
    <>
      <Text color="cyan" bold>
        {' /'}
      </Text>
      {filter}
      <Text inverse> </Text>
    </>
  );
  return <Spread left={typed} right={<Text dimColor>{'Enter keep  Esc clear '}</Text>} />;
}
