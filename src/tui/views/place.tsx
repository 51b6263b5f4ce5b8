import { Box } from 'ink';
import type { Step } from '../../model/plan.js';
import { isMovable } from '../../sync/promote/promote-hook.js';
import { Dialog } from '../components/dialog.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import { type BoxSize, insidePane } from '../size.js';
import type { PlaceMode } from '../state.js';
import { paragraphHeight } from '../wrapping.js';

function noteOn(step: Step): string {
  if (step.cleanup) return 'a cleanup hook, always last';
  return isMovable(step) ? (step.match ?? '') : 'a gate, always after the others';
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

function NewStep({ name, number }: { name: string; number: number }) {
  return (
    <Text>
      <Text color="cyan" bold>
        {'› '}
      </Text>
      <Text dimColor>{number}. </Text>
      <Text color="green" inverse bold>{` ${name} `}</Text>
      <Text color="green">{'  new'}</Text>
    </Text>
  );
}

/** The chain with the new hook in it, scrolled to keep that hook in the middle. */
export function PlaceDialog({ placing: { hook, change, slot }, size }: { placing: PlaceMode; size: BoxSize }) {
  const name = change.key.slice(change.key.lastIndexOf('.') + 1);
  const question = `Where should ${name} run among the ${hook.spec.on} hooks?`;
  const { width, height } = insidePane(size);
  const newStepRow = paragraphHeight(question, width) + 1 + slot;
  const steps = hook.chain.map((step, at) => (
    <ChainStep key={step.id} step={step} number={at < slot ? at + 1 : at + 2} />
  ));
  return (
    <Dialog title="Place the hook" size={size} scroll={Math.max(0, newStepRow - Math.floor(height / 2))}>
      <Paragraph>{question}</Paragraph>
      <Box marginTop={1} flexDirection="column">
        {steps.slice(0, slot)}
        <NewStep name={name} number={slot + 1} />
        {steps.slice(slot)}
      </Box>
    </Dialog>
  );
}
