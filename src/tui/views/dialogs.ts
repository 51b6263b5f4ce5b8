import { displayPath } from '../../support/paths.js';
import { count } from '../../support/text.js';
import { looksSecret } from '../../sync/promote/promote.js';
import { isMovable } from '../../sync/promote/promote-hook.js';
import type { Proposal } from '../../sync/promote/proposal.js';
import { previewWrite } from '../../sync/write/preview.js';
import type { Mark, Mode } from '../state.js';
import { type Line, paragraph, span, wrap } from '../text.js';

// The screens that take the place of a view: the review, the placing of a hook, and the help.

const LINE_STYLES = { '+': ['green'], '-': ['red'], ' ': [], '@': ['dim'] } as const;

/** The lines of a review, for any width. They are worked out once for each. */
export function reviewLines({ writes }: Proposal, marks: readonly Mark[]): (width: number) => Line[] {
  const promoted = marks.filter(({ action }) => action === 'promote').map(({ change }) => change);
  const summary = `Promotes ${promoted.length} and restores ${marks.length - promoted.length}, in ${count(writes.length, 'file')}. A backup is made first.`;
  const secrets = promoted.filter(looksSecret).map(({ key }) => key);
  const lines: Line[] = [
    [span(summary)],
    ...(secrets.length > 0
      ? [[span(`${secrets.join(', ')} seems to hold a secret. It is masked here, not in the file.`, 'yellow')]]
      : []),
    ...writes.flatMap((write): Line[] => [
      [],
      [
        span(displayPath(write.path), 'bold', 'underline'),
        span(write.after ? (write.before ? '' : '  new') : '  removed', 'yellow'),
      ],
      ...previewWrite(write).map(({ sign, text }) => [
        span(sign === '@' ? `line ${text}:` : `${sign} ${text}`, ...LINE_STYLES[sign]),
      ]),
    ]),
  ];
  const wrapped = new Map<number, Line[]>();
  return (width) => {
    if (!wrapped.has(width))
      wrapped.set(
        width,
        lines.flatMap((line) => wrap(line, width, '      ')),
      );
    return wrapped.get(width) ?? [];
  };
}

/** The chain with the new hook in it, and which of the lines is that hook's. */
export function placeLines({ hook: { spec, chain }, change, slot }: Extract<Mode, { name: 'place' }>, width: number) {
  const name = change.key.slice(change.key.lastIndexOf('.') + 1);
  const intro = [...paragraph(`Where should ${name} run among the ${spec.on} hooks?`, width), []];
  const steps = chain.map((step): Line => {
    const note = step.cleanup
      ? 'a cleanup hook, always last'
      : isMovable(step)
        ? (step.match ?? '')
        : 'a gate, always after the others';
    return [span(step.id), span(`  ${note}`, 'dim')];
  });
  const lines = steps.toSpliced(slot, 0, [span(` ${name} `, 'green', 'inverse', 'bold'), span('  new', 'green')]);
  const numbered = lines.map(
    (line, at): Line => [span(at === slot ? '› ' : '  ', 'cyan', 'bold'), span(`${at + 1}. `, 'dim'), ...line],
  );
  return { lines: [...intro, ...numbered], cursor: intro.length + slot };
}

const KEYS: [string, string][] = [
  ['j k ↓ ↑', 'Move. Also PgDn and PgUp, and g and G for the ends'],
  ['J K', 'Scroll the details'],
  ['Tab 1-4', 'The next view, or that view. Shift-Tab goes back'],
  ['/', 'Filter the list by words. Esc clears the filter'],
  ['p', 'Mark to promote: the live side goes into the baseline'],
  ['r', "Mark to restore: the baseline's side goes into the live file"],
  ['P R', 'Mark every change in the list that way. P leaves secrets out'],
  ['u U', 'Take off this mark, or all marks'],
  ['Enter', 'See exactly what the marks would write. Then y writes it'],
  ['q', 'Quit. Nothing is written without y'],
];

const SIGN_MEANINGS: [string, string][] = [
  ['~ + -', 'The live file has another value, has it alone, or lacks it'],
  ['pin', 'Held during a session too'],
];

export function helpLines(width: number): Line[] {
  const table = (rows: [string, string][]) =>
    rows.flatMap(([keys, text]) => wrap([span(keys.padEnd(10), 'cyan', 'bold'), span(text)], width, ' '.repeat(10)));
  return [
    ...table(KEYS),
    [],
    ...table(SIGN_MEANINGS),
    [],
    ...paragraph('Every write is backed up first, and hookctl undo takes it back.', width),
  ];
}
