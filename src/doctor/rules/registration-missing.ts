import { namesRunScript } from '../../clients/common/entry-text.js';
import { isSkill } from '../../clients/common/skill.js';
import { CLIENTS } from '../../clients/index.js';
import { runsInCurrentProfile } from '../../clients/profiles.js';
import { allSteps } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { ungovernedFolders } from '../../plan/profiles.js';
import { userScope } from '../../store/scope.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { replacesEarlierRelease } from '../../sync/apply/describe.js';
import type { Drift } from '../../sync/compare/drift.js';
import { setupFindings } from '../analysis/client-checks.js';
import { currentDrifts } from '../analysis/drifts.js';
import { hookctl } from '../commands.js';
import type { Disk } from '../disk.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

type Lapse = Omit<RuleFinding, 'fix' | 'file'> | undefined;

/** The `run` script, a client's repair plugin, or the skill. */
function inGeneratedFile({ desired, isLock, changes: [change] }: Drift, { scope }: Plan): Lapse {
  if (isLock) return undefined;
  if (desired.kind !== 'own' || !desired.text || !change) return undefined;
  const client = desired.client && CLIENTS[desired.client];
  const state = change.kind === 'missing' ? 'is missing' : 'is not as hookctl would write it';
  const loss = isSkill(desired.path) ? 'may not know of the baseline' : 'may not repair its settings';
  const cost = client ? `${client.title} ${loss}` : 'gates, order and repair cannot be relied on';
  return {
    severity: client ? 'warning' : 'error',
    message: `${displayPath(desired.path, scope.root)} ${state}, so ${cost}.`,
    cause: { key: `${scope.kind} ${cost}`, spansFiles: true },
  };
}

function inHookFile(drift: Drift, { scope, chains }: Plan, disk: Disk): Lapse {
  const { desired } = drift;
  if (desired.kind !== 'data' || !desired.client || !desired.entries?.length) return undefined;
  const client = CLIENTS[desired.client];
  const changes = drift.changes.filter(({ withheld }) => !withheld);
  const isLost = changes.some(({ target }) => target.type === 'file');
  const events = isLost
    ? desired.entries.map(({ event }) => event)
    : changes.flatMap(({ target, kind }) => (target.type === 'entries' && kind !== 'extra' ? target.event : []));
  const direct = isLost
    ? []
    : changes.flatMap(({ target, kind }) => (target.type === 'direct' && kind !== 'extra' ? target : []));
  if (events.length + direct.length === 0) return undefined;
  const affected = allSteps(chains).filter(
    (placed) =>
      placed.client === client.id &&
      (isLost || !placed.step.direct) &&
      runsInCurrentProfile(placed.step, client.id) &&
      events.includes(client.events[placed.event] ?? placed.event),
  );
  const ids = [...new Set([...affected.map(({ step }) => step), ...direct].map(({ id }) => id))];
  const all = [...new Set([...events, ...direct.map(({ event }) => event)])];
  const quoted = ids.map((id) => `"${id}"`);
  const cost = ids.length > 0 ? `${someOf(quoted, 5)} may not run` : 'settings are not kept in sync';
  return {
    severity: 'error',
    message: `${displayPath(desired.path, scope.root)} does not have the entries on ${someOf(all, 5)} that the baseline asks for, so ${cost}.`,
    line: disk.load(desired).line(['hooks', all[0] ?? '']),
    hook: ids.length === 1 ? ids[0] : undefined,
  };
}

/** Every generated file differs then, and all for one cause. */
const fromEarlierRelease = ({ scope }: Plan): Lapse => ({
  severity: 'warning',
  message: `An earlier release of hookctl generated the files of the ${scope.kind}'s baseline. They stay in force until they are replaced.`,
  cause: { key: `${scope.kind} upgrade`, spansFiles: true },
  hook: undefined,
});

/** A session that has started in such a folder did call hookctl, so a session start skips this check. */
function inOtherFolders({ plans, atSessionStart }: RuleContext): RuleFinding[] {
  return (atSessionStart ? [] : plans.flatMap(ungovernedFolders)).map(({ client, dir }) => ({
    severity: 'warning',
    message: `${CLIENTS[client].title} uses ${displayPath(dir)} here. The user's baseline does not govern that folder, so its hooks do not run.`,
    fix: `To make it a profile, run ${hookctl(userScope(), 'init')}.`,
    file: dir,
  }));
}

export const registrationMissing = defineRule({
  id: 'registration-missing',
  // The client's file, the `run` script or the repair plugin is not as the baseline asks, or the config folder in use
  // is not one of the user's [profiles](teams.md#profiles).
  description: 'A client lacks an entry that the baseline asks for',
  async check(context) {
    const { plan, disk } = context;
    if (!plan) return inOtherFolders(context);
    const drifts = await currentDrifts(context);
    const isUpgrade = drifts.some(({ changes }) => replacesEarlierRelease(plan.scope, changes));
    const lapses = drifts.flatMap((drift) => {
      const lapse = inGeneratedFile(drift, plan) ?? inHookFile(drift, plan, disk);
      const isWiped = drift.desired.kind === 'data' && !namesRunScript(drift.bytes);
      if (lapse && isUpgrade && !isWiped) Object.assign(lapse, fromEarlierRelease(plan));
      if (!lapse) return [];
      return { ...lapse, fix: `Run ${hookctl(plan.scope, 'apply')}.`, file: drift.desired.path };
    });
    return [...lapses, ...setupFindings('registration-missing', context), ...inOtherFolders(context)];
  },
});
