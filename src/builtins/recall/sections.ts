import { oneLine } from '../../support/text.js';
import type { Digest } from './digest.js';

/** How much to print: items in each list, and characters of notes. */
export interface Room {
  items: number;
  characters: number;
}

/** A Markdown section, or nothing for an empty list. Each item stays on its line, whatever a file is called. */
export function listSection(title: string, items: readonly string[], { items: limit }: Room): string[] {
  if (items.length === 0) return [];
  const rest = items.length > limit ? [`and ${items.length - limit} more`] : [];
  return [[`## ${title}`, ...[...items.slice(0, limit), ...rest].map((item) => `- ${oneLine(item, 1000)}`)].join('\n')];
}

export function textSection(title: string, text: string, { characters }: Room): string {
  const cut = text.length > characters ? `\n[${text.length - characters} more characters are in the file.]` : '';
  return `## ${oneLine(title)}\n${text.slice(0, characters)}${cut}`;
}

function passesOf({ gates }: Digest): string[] {
  return gates.flatMap(({ id, passes }) =>
    passes.toReversed().map(({ call, values, tree }) => {
      const verified = Object.entries(values).map(([field, value]) => `${field} = ${value}`);
      return `${id}: ${verified.length > 0 ? `verified ${verified.join(', ')}` : `opened by ${call}`}${tree ? `, in ${tree}` : ''}`;
    }),
  );
}

/** What a recall note and a handoff have in common. */
export function digestSections(digest: Digest, room: Room): string[] {
  const { files, workflows, notes, problems } = digest;
  return [
    ...listSection('Gates passed', passesOf(digest), room),
    ...listSection(
      'Limits',
      digest.totals.map(({ id, of, total, max }) => `${id}: the ${of} is ${total}, of at most ${max}`),
      room,
    ),
    ...listSection(
      'Workflows',
      workflows.map(({ summary }) => summary),
      room,
    ),
    ...listSection('Changed since the session last read or wrote them: read these again', files?.changed ?? [], room),
    ...listSection('Vanished since the session last read or wrote them', files?.vanished ?? [], room),
    ...listSection('Not known', problems, room),
    ...notes.map(({ file, text }) => textSection(`Notes, from ${file}`, text, room)),
  ];
}
