import { type Json, sameValue } from '../../support/json.js';
import type { Rival } from '../types/config.js';

/** A variable's text, compared with a pin of any type. An empty variable counts as unset. */
const textDiffers = (value: Json, pinned: Json) => value !== '' && String(value) !== String(pinned);

export const isOn = (value: Json) => /^(1|true|yes|on)$/i.test(String(value));

/** A variable that sets a switch either way. */
export const switchDiffers = (value: Json, pinned: Json) => value !== '' && isOn(value) !== pinned;

/** Whether this value of a rival keeps a pin from having its effect. */
export function beatsPin({ beats, variable }: Rival, value: Json, pinned: Json): boolean {
  if (beats) return beats(value, pinned);
  return variable ? textDiffers(value, pinned) : !sameValue(value, pinned);
}
