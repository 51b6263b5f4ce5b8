import { maskText } from '../support/secrets.js';
import { oneLine } from '../support/text.js';

/** A user's text, cut short for a finding. It is masked first, since a part of a secret is not recognised. */
export const brief = (text: string, limit: number) => oneLine(maskText(text.slice(0, 2000)), limit);
