import { Box } from 'ink';
import { Spread } from '../components/spread.js';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { DoctorRow } from '../listings/doctor.js';
import { KeyEffect } from './change.js';
import { ListView, type ViewProps } from './list-view.js';

const COLOURS = { error: 'red', warning: 'yellow', info: 'blue' } as const;

function Label({ row: { finding, place, repairs } }: { row: DoctorRow }) {
  const { id, severity, hook, places } = finding;
  const left = (
    <>
      <Text color={COLOURS[severity]} bold>
        {severity.padEnd(8)}
      </Text>
      {id}
      <Text dimColor>{`  ${places ? `${places.length} places` : (hook ?? place ?? '')}`}</Text>
    </>
  );
  return <Spread left={left} right={<Text color="green">{repairs.length > 0 && ' fixable'}</Text>} />;
}

function Title({ row: { finding } }: { row: DoctorRow }) {
  return (
    <>
      <Text bold>{finding.id}</Text>
      <Text color={COLOURS[finding.severity]}>{`  ${finding.severity}`}</Text>
    </>
  );
}

function Detail({ row: { finding, place, repairs } }: { row: DoctorRow }) {
  return (
    <>
      {place && <Paragraph dimColor>{place}</Paragraph>}
      <Paragraph>{finding.message}</Paragraph>
      {finding.fix && (
        <Box marginTop={1} flexDirection="column">
          <Text bold underline>
            Fix
          </Text>
          <Paragraph color="green">{finding.fix}</Paragraph>
        </Box>
      )}
      {repairs.length > 0 && <KeyEffect name="f" text="Marks it for hookctl to repair." />}
    </>
  );
}

export function DoctorView(props: ViewProps) {
  return <ListView {...props} view="Doctor" Label={Label} Title={Title} Detail={Detail} />;
}
