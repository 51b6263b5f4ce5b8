import { Box } from 'ink';
import { Text } from '../components/text.js';
import { Paragraph } from '../components/wrapped.js';
import type { DoctorRow } from '../listings/doctor.js';
import { ListView, type ViewProps } from './list-view.js';

const COLOURS = { error: 'red', warning: 'yellow', info: 'blue' } as const;

function Label({ row: { finding, place } }: { row: DoctorRow }) {
  const { id, severity, hook } = finding;
  return (
    <>
      <Box width={8} flexShrink={0}>
        <Text color={COLOURS[severity]} bold>
          {severity}
        </Text>
      </Box>
      <Text>
        {id}
        <Text dimColor>{`  ${hook ?? place ?? ''}`}</Text>
      </Text>
    </>
  );
}

function Title({ row: { finding } }: { row: DoctorRow }) {
  return (
    <>
      <Text bold>{finding.id}</Text>
      <Text color={COLOURS[finding.severity]}>{`  ${finding.severity}`}</Text>
    </>
  );
}

function Detail({ row: { finding, place } }: { row: DoctorRow }) {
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
    </>
  );
}

export function DoctorView(props: ViewProps) {
  return <ListView {...props} view="Doctor" Label={Label} Title={Title} Detail={Detail} />;
}
