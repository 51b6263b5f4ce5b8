import { existsSync } from 'node:fs';
import { amongHooks, type Draft, editBaseline } from '../../baseline/edit.js';
import { inProfile } from '../../clients/profiles.js';
import { type Change, isLocalRule } from '../../model/change.js';
import type { DesiredFile, DesiredText } from '../../model/desired.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { uniteMatchers } from '../../model/matcher.js';
import type { Plan } from '../../plan/compile.js';
import { readersOf } from '../../plan/profiles.js';
import { UserError } from '../../support/errors.js';
import { canonical, compact, type JsonObject, valueAt } from '../../support/json.js';
import { basename, dirname, join, relative } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { type FoundEntry, gatherHooks } from '../adopt/gather-hooks.js';
import type { Comparison } from '../compare/comparison.js';
import type { Drift } from '../compare/drift.js';
import { duplicateOf } from '../compare/match-entries.js';
import { holdsSecret } from '../secrets.js';
import { promoteDirect } from './promote-direct.js';
import { type Before, type PromotedHook, placeHook, readHook } from './promote-hook.js';
import { type BaselineEdit, type Promotion, promoteSetting, withEdits } from './promote-setting.js';

export interface Promoted {
  change: Change;
  before?: Before;
}

type PromotionStrategy = Promotion | { hook: PromotedHook } | { template: string; text: string; edit?: BaselineEdit };

function promoteText(
  { baseline, scope }: Plan,
  { section, template }: DesiredText,
  { live }: Change,
): PromotionStrategy {
  const at = [...section, 'template'];
  const isInherited = baseline.layers.slice(0, -1).some(({ value }) => valueAt(value, section) !== undefined);
  if (typeof live !== 'string') return { edit: { at: section, set: isInherited ? false : undefined } };
  if (valueAt(baseline.layers.at(-1)?.value, at) !== undefined) return { template, text: live };
  // An inherited template is someone else's, so the user's file gets one of its own.
  const copy = join(scope.folder, 'templates', basename(section.at(-1) ?? template));
  if (existsSync(copy))
    return { reason: `its template is inherited, and ${displayPath(copy)} is taken. Move that file` };
  return { template: copy, text: live, edit: { at, set: relative(scope.root, copy) } };
}

/** The comparison of the file that a change goes by. For a local rule, that is the shared file beside its own. */
export function driftOf({ plan, drifts }: Comparison, change: Change): Drift | undefined {
  const isMeant = ({ kind, path, client }: DesiredFile) =>
    isLocalRule(change) ? kind === 'data' && client && dirname(path) === dirname(change.file) : path === change.file;
  return drifts.find(({ desired }) => isMeant(desired) && plan.files.includes(desired));
}

/** How a live value, of now or from a backup, would get into the baseline. */
export function strategyFor(comparison: Comparison, change: Change): PromotionStrategy {
  const { plan } = comparison;
  const { target } = change;
  const drift = driftOf(comparison, change);
  if (!drift) return { reason: 'the baseline no longer governs this file' };
  if (change.isLost && !change.withheld)
    return { reason: 'it went when another program overwrote the file, which was no edit' };
  const { desired } = drift;
  if (desired.kind === 'own') return { reason: 'hookctl generates this whole file' };
  if (desired.kind === 'text') return promoteText(plan, desired, change);
  switch (target.type) {
    case 'entries':
      return { reason: "these entries are hookctl's own. Edit the baseline's hooks instead" };
    case 'fault':
      return { reason: 'it makes the client discard settings' };
    case 'file':
    case 'text':
      return { reason: 'the file is damaged or gone' };
    case 'direct':
      return desired.kind === 'data'
        ? promoteDirect(plan, desired, target)
        : { reason: 'this file has no hooks of the baseline' };
    case 'hook': {
      if (desired.kind !== 'data' || !desired.client) return { reason: 'no client reads hooks from this file' };
      if (duplicateOf(target.entry, desired)) return { reason: 'the baseline has this hook already' };
      const { client, profile } = desired;
      const hook = inProfile(profile, () => readHook(plan, client, target.entry, drift));
      return 'reason' in hook ? hook : { hook };
    }
    default: {
      const { section } = desired;
      if (!section) return { reason: 'the baseline has no settings for this file' };
      const readers = desired.isShared && readersOf(desired, plan.profiles);
      if (readers)
        return {
          reason: `only the profiles ${readers.join(', ')} share this file. Write the value under each of them`,
        };
      return promoteSetting({ plan, desired, section, file: drift.value }, change, target.path);
    }
  }
}

export function looksSecret({ live, target }: Change): boolean {
  return live !== undefined && holdsSecret(live, 'path' in target ? target.path : []);
}

/** The client ran a command once, however many of an event's groups held it. */
const essence = ({ on, run, standalone, clients, dialect, profiles }: HookSpec) =>
  canonical([on, run, standalone, clients, dialect, profiles]);

/** The baseline's text, and the templates', with these values promoted. Throws if one cannot be. */
export function draftPromotions(comparison: Comparison, items: readonly Promoted[]) {
  const { plan } = comparison;
  const { file, hookIds, layers } = plan.baseline;
  const edits: BaselineEdit[] = [];
  const hooks = new Map<unknown, FoundEntry & { above?: string }>();
  const templates = new Map<string, string>();
  for (const { change, before } of items) {
    const strategy = strategyFor(comparison, change);
    const refuse = (reason: string) =>
      new UserError(`${change.key} cannot be promoted: ${reason}.`, { file: change.file });
    if ('reason' in strategy) throw refuse(strategy.reason);
    if ('template' in strategy) {
      if ((templates.get(strategy.template) ?? strategy.text) !== strategy.text)
        throw refuse(`another file has a different edit of ${displayPath(strategy.template)}. Promote one of them`);
      templates.set(strategy.template, strategy.text);
    }
    if ('edit' in strategy && strategy.edit) edits.push(strategy.edit);
    const client = driftOf(comparison, change)?.desired.client;
    if ('hook' in strategy && change.target.type === 'hook' && client) {
      const { spec, above } = placeHook(plan, strategy.hook, before);
      const identity = spec.dialect ? spec : essence(spec);
      const same = hooks.get(identity);
      if (same) same.spec = { ...same.spec, match: uniteMatchers([same.spec.match, spec.match]) };
      else hooks.set(identity, { client, entry: change.target.entry, spec, above });
    }
  }
  const added = gatherHooks([...hooks.values()], {
    scope: plan.scope,
    enrolled: plan.clients,
    takenIds: hookIds,
    // A hook that is given a place cannot take that of one in the baseline.
    plan: items.some(({ before }) => before !== undefined) ? undefined : plan,
  });
  const draft: Draft = editBaseline(
    { file, text: layers.at(-1)?.text ?? '' },
    (own) =>
      withEdits(own, [
        ...edits,
        ...added.map(({ id, hook }) => ({ at: ['hooks', id], set: compact(hook as JsonObject) })),
      ]),
    amongHooks(new Map(added.map(({ id, found }) => [id, found[0]?.above]))),
  );
  return { draft, templates };
}
