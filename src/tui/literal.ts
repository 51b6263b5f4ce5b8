import stringWidth from 'string-width';
import { printable } from '../support/text.js';

const MAY_BE_INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Format}\p{Mark}]/u;
const segmenter = new Intl.Segmenter();

/** Ink gives every character a cell. One that the terminal gives none would pull the rest of its row to the left. */
function withoutInvisible(text: string): string {
  if (!MAY_BE_INVISIBLE.test(text)) return text;
  const characters = Array.from(segmenter.segment(text), ({ segment }) => segment);
  return characters.filter((character) => stringWidth(character) > 0).join('');
}

/** A text as one line that can neither steer the terminal nor upset the layout. */
export function literal(text: string): string {
  return withoutInvisible(printable(text).replaceAll('\t', '\\t').replaceAll('\n', '\\n'));
}
