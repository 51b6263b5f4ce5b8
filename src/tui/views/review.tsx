import { type ReactNode, useMemo } from 'react';
import { fileLabel } from '../../model/profile.js';
import { statOf } from '../../support/files.js';
import { maskText } from '../../support/secrets.js';
import { count } from '../../support/text.js';
import { looksSecret } from '../../sync/promote/promote.js';
import { type DiffLine, previewWrite } from '../../sync/write/preview.js';
import type { FileWrite } from '../../sync/write/write.js';
import { Dialog } from '../components/dialog.js';
import { Text } from '../components/text.js';
import { type SizedBlock, Windowed } from '../components/windowed.js';
import { wrappedBlock } from '../components/wrapped.js';
import { describeMarks, writesOf } from '../review.js';
import { type BoxSize, insidePane } from '../size.js';
import type { ReviewMode } from '../state.js';

const COLOURS = { '+': 'green', '-': 'red', ' ': undefined };
/** Where the later rows of a line start: far enough in not to be taken for lines of the file. */
const INDENT = 6;
/** Ink measures all of a line for each frame, and a review may not cut one short, so a very long one goes in pieces. */
const PIECE = /.{1,4000}/gsu;

const BLANK: SizedBlock = { height: 1, content: null };

const remark = (width: number, children: ReactNode) => wrappedBlock(width, { hang: INDENT, children });

function lineBlocks({ sign, text }: DiffLine, width: number): SizedBlock[] {
  if (sign === '@') return [remark(width, <Text dimColor>line {text}:</Text>)];
  const colour = COLOURS[sign];
  return (text.match(PIECE) ?? ['']).map((piece, at) => {
    const lead = at === 0 ? `${sign} ` : ' '.repeat(INDENT);
    return wrappedBlock(width, {
      lead: <Text color={colour}>{lead}</Text>,
      hang: INDENT - lead.length,
      children: <Text color={colour}>{piece}</Text>,
    });
  });
}

function fileBlocks(write: FileWrite, lines: readonly DiffLine[], width: number): SizedBlock[] {
  const title = (
    <>
      <Text bold underline>
        {fileLabel(write.path, { profile: write.changes[0]?.profile })}
      </Text>
      {!write.after && <Text color="yellow">{'  removed'}</Text>}
      {write.after && !write.before && <Text color="yellow">{'  new'}</Text>}
      {write.mode !== undefined && write.mode !== statOf(write.path)?.mode && (
        <Text color="yellow">{`  mode ${(write.mode & 0o777).toString(8)}`}</Text>
      )}
    </>
  );
  return [BLANK, remark(width, title), ...lines.flatMap((line) => lineBlocks(line, width))];
}

function summaryBlocks({ parts }: ReviewMode, width: number): SizedBlock[] {
  const marks = parts.flatMap((part) => [...part.marks.values()]);
  const secrets = marks.flatMap((mark) =>
    mark.action === 'promote' && looksSecret(mark.change) ? mark.change.key : [],
  );
  const warning = `${secrets.join(', ')} seems to hold a secret. The value is masked here, not in the file.`;
  return [
    remark(width, `${describeMarks(marks, 'does')} A backup is made first.`),
    ...parts.flatMap(({ notes }) => notes).map((note) => remark(width, <Text color="cyan">{maskText(note)}</Text>)),
    ...(secrets.length > 0 ? [remark(width, <Text color="yellow">{warning}</Text>)] : []),
  ];
}

/** Every line that the marks would write. */
export function ReviewDialog({ review, size, scroll }: { review: ReviewMode; size: BoxSize; scroll: number }) {
  const writes = useMemo(() => review.parts.flatMap(writesOf), [review]);
  const { width } = insidePane(size);
  const previews = useMemo(() => writes.map((write) => ({ write, lines: previewWrite(write) })), [writes]);
  const blocks = useMemo(
    () => [...summaryBlocks(review, width), ...previews.flatMap(({ write, lines }) => fileBlocks(write, lines, width))],
    [review, previews, width],
  );
  return (
    <Dialog title={`Write ${count(writes.length, 'file')}?`} size={size} scroll={scroll}>
      <Windowed blocks={blocks} />
    </Dialog>
  );
}
