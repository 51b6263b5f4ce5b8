// The questions that `init` asks on a terminal.

import type { Scope } from '../../../model/plan.js';
import { fileLabel } from '../../../model/profile.js';
import { groupBy, toList } from '../../../support/json.js';
import { maskText } from '../../../support/secrets.js';
import type { Adoption } from '../../../sync/adopt/adoption.js';
import { planAdoption } from '../../../sync/adopt/init.js';
import type { InitRequest } from '../../../sync/adopt/new-baseline.js';
import type { Offer, Reservation } from '../../../sync/adopt/offers.js';
import type { ChecklistItem } from '../../../tui/checklist.js';
import { inlineText } from '../../../tui/value-text.js';
import { loadTui } from '../../load-tui.js';
import { usesColour } from '../../output.js';
import { describeRace } from './notes.js';

const USUAL_HELP =
  'What is ticked goes into the baseline, and each session start restores it. The rest stays as it is.';
const RESERVED: Record<Reservation, { group: string; help: string }> = {
  ignored: {
    group: 'ignored by git',
    help: 'Git ignores this file. If you tick this, it is committed with the baseline.',
  },
  installed: {
    group: 'installed by other tools',
    help: 'If you tick this, it comes back after its tool has updated or removed it.',
  },
  preference: {
    group: 'your preferences',
    help: 'If you tick this, each session start undoes a change that you make to it in the client.',
  },
};

function itemOf({ id, file, name, value, entry, reservation, isTaken }: Offer): ChecklistItem {
  const reserved = reservation && RESERVED[reservation];
  const { command, args, url, prompt } = entry?.handler ?? {};
  const parts = entry ? [command ?? url ?? prompt ?? value, ...toList(args)] : [value];
  return {
    id,
    heading: `${entry ? 'Hooks' : 'Settings'} in ${fileLabel(file)}${reserved ? `: ${reserved.group}` : ''}`,
    text: maskText(`${name}: ${parts.map(inlineText).join(' ')}`),
    help: reserved?.help ?? USUAL_HELP,
    isTicked: isTaken,
  };
}

/** The adoption as the user wants it. Undefined if the user cancels a question. */
export async function choose(scope: Scope, request: InitRequest, { offers }: Adoption): Promise<Adoption | undefined> {
  const { ask, checklist, yesOrNo } = await loadTui();
  const items = [...groupBy(offers.map(itemOf), ({ heading }) => heading).values()].flat();
  const ticked = await ask(checklist('What should the baseline hold?', items), usesColour());
  if (!ticked) return undefined;
  const chosen = await planAdoption(scope, { ...request, ticked });
  if (chosen.racing.length === 0) return chosen;
  const question = `${describeRace(chosen)}\nHave hookctl run them one after another, as they are listed?`;
  const ordered = await ask(yesOrNo(question), usesColour());
  return ordered === undefined ? undefined : planAdoption(scope, { ...request, ticked, ordered });
}
