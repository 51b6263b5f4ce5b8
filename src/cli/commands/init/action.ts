import { layerNotes } from '../../../baseline/own-layer.js';
import { diagnose } from '../../../doctor/diagnose.js';
import { noteEntries } from '../../../doctor/records/note-entries.js';
import { reportText } from '../../../doctor/reporters/text.js';
import type { Scope } from '../../../model/plan.js';
import { fileLabel } from '../../../model/profile.js';
import { commandFor } from '../../../store/scope.js';
import { variable } from '../../../support/environment.js';
import { leaves } from '../../../support/json.js';
import { count, printable } from '../../../support/text.js';
import type { Adoption } from '../../../sync/adopt/adoption.js';
import { adopt, planAdoption, previewAdoption } from '../../../sync/adopt/init.js';
import { inspect } from '../../../sync/compare/inspect.js';
import { printChanges, printWrites, sayGaps } from '../../changes.js';
import { EXIT, paint, print, say } from '../../output.js';
import { sayProfiles } from '../../profiles.js';
import { READING_RECORDS, withProgress } from '../../progress.js';
import { scopeFor } from '../../scope.js';
import type { InitOptions } from './command.js';
import { notesOf, reservedNotes } from './notes.js';

const FOR_A_TEAM = `
For a team: commit these files. A clone without hookctl still runs the scripts. For repair, order and
gates in every clone, run \`hookctl vendor\` too, and commit what it writes.`;

function sayImports({ imports, hooks }: Adoption, verb: string): void {
  for (const { client, hooks: entries, settings } of imports) {
    const sizes = hooks.map(({ found }) => found.filter((each) => each.client === client.id).length);
    const joined = sizes.reduce((sum, size) => sum + Math.max(size - 1, 0), 0);
    const taken = count(entries.length - joined, 'hook') + (joined > 0 ? ` from ${entries.length} entries,` : '');
    say(`  ${client.title}: ${verb} ${taken} and ${count(leaves(settings).length, 'setting')}`);
  }
}

async function showAdoption(scope: Scope, adoption: Adoption): Promise<number> {
  const { plan, changes, problems } = await previewAdoption(scope, adoption);
  const { draft, writes, added } = adoption;
  if (added) printWrites(writes.filter(({ before }) => before));
  else print(`${paint('bold', fileLabel(draft.file))}\n${printable(draft.text)}`);
  for (const { path } of writes.filter(({ path, before }) => !before && path !== draft.file))
    print(`${paint('bold', fileLabel(path))}\n  ${paint('yellow', '+ created')}`);
  printChanges(changes);
  sayImports(adoption, 'would import');
  [...reservedNotes(scope, adoption, changes), ...notesOf(adoption), ...problems].forEach(say);
  sayGaps(plan);
  say('Nothing was written. Without --dry-run, init writes all of this.');
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}

export async function runInit(options: InitOptions): Promise<number> {
  const scope = await scopeFor(options);
  if (!options.extends) layerNotes(scope).forEach(say);
  const request = {
    clients: options.client,
    template: options.template,
    layers: options.extends,
    ordered: options.ordered,
    all: options.all,
  };
  const planned = await planAdoption(scope, request);
  if (planned.added && planned.writes.length === 0) {
    planned.notes.forEach(say);
    say(`${fileLabel(planned.draft.file)} has all of that already. Nothing was written.`);
    return EXIT.fine;
  }
  if (options.dryRun) return showAdoption(scope, planned);

  const asks = process.stdin.isTTY && process.stdout.isTTY && variable('TERM') !== 'dumb' && planned.offers.length > 0;
  const adoption = asks ? await (await import('./choose.js')).choose(scope, request, planned) : planned;
  if (!adoption) {
    say('Nothing was written.');
    return EXIT.couldNotRun;
  }
  await noteEntries(scope);
  const { plan, synced, notes } = await adopt(scope, adoption);
  const { added, writes } = adoption;
  const file = fileLabel(plan.baseline.file);
  say(added ? `Added ${added.join(' and ')} to ${file}` : `Created ${file}`);
  sayImports(adoption, 'imported');
  const created = writes
    .map(({ path }) => path)
    .filter((path) => path !== adoption.draft.file && !/\.git(ignore|attributes)$/.test(path));
  for (const path of new Set([...created, ...synced.applied.map((change) => change.file)]))
    say(`Wrote ${fileLabel(path)}`);
  if (!asks) {
    const changes = (await inspect(plan)).flatMap((drift) => drift.changes);
    reservedNotes(scope, adoption, changes).forEach(say);
  }
  [...notesOf(adoption), ...notes, ...synced.problems].forEach(say);
  const gained = synced.applied.filter(({ target }) => target.type === 'key' || target.type === 'member');
  if (added) printChanges(gained);
  sayProfiles(plan);
  sayGaps(plan);
  if (added) say(`To take this back, run: ${commandFor(scope, 'undo')}`);
  if (synced.problems.length > 0) return EXIT.couldNotRun;
  say('');
  print(reportText(await withProgress(READING_RECORDS, (onProgress) => diagnose(scope, { onProgress }))));
  if (scope.kind === 'project' && !added) say(FOR_A_TEAM);
  return EXIT.fine;
}
