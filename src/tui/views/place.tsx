import { Box } from 'ink';
import type { Step } from '../../model/plan.js';
import { Dialog } from '../components/dialog.js';
import { Text } from '../components/text.js';
import { Windowed } from '../components/windowed.js';
import { Paragraph } from '../components/wrapped.js';
import { type BoxSize, insidePane } from '../size.js';
import type { PlaceMode } from '../state.js';
import { paragraphHeight } from '../wrapping.js';

function noteOn(step: Step): string {
  if (step.cleanup) return 'a cleanup hook, always last';
  return step.seesFinalInput ? 'a gate, always after the others' : (step.match ?? '');
}

function ChainStep({ step, number }: { step: Step; number: number }) {
  return (
    <Text>
      <Text dimColor>{`  ${number}. `}</Text>
      {step.id}
      <Text dimColor>{`  ${noteOn(step)}`}</Text>
    </Text>
  );
}

function PlacedStep({ name, number }: { name: string; number: number }) {
  return (
    <Text>
      <Text color="cyan" bold>
        {'› '}
      </Text>
      <Text dimColor>{number}.</Text>
      <Text color="green" inverse bold>{` ${name} `}</Text>
    </Text>
  );
}

/** The chain with the hook in it, scrolled to keep that hook in the middle. */
export function PlaceDialog({ placing, size }: { placing: PlaceMode; size: BoxSize }) {
  const { hook, event, note, others, peers, slot } = placing;
  const question = [`Where should ${hook} run among the ${event} hooks?`, note].filter(Boolean).join('\n');
  const { width, height } = insidePane(size);
  const ids = others.map(({ id }) => id);
  const place = slot < peers.length ? ids.indexOf(peers[slot] ?? '') : ids.indexOf(peers.at(-1) ?? '') + 1;
  const rows = others
    .map((step, at) => <ChainStep key={step.id} step={step} number={at < place ? at + 1 : at + 2} />)
    .toSpliced(place, 0, <PlacedStep name={hook} number={place + 1} />);
  const ownRow = paragraphHeight(question, width) + 1 + place;
  return (
    <Dialog title="Place the hook" size={size} scroll={Math.max(0, ownRow - Math.floor(height / 2))}>
      <Box marginBottom={1} flexDirection="column">
        <Paragraph>{question}</Paragraph>
      </Box>
      <Windowed blocks={rows.map((content) => ({ height: 1, content }))} />
    </Dialog>
  );
}
