import { beatsPin } from '../../clients/common/rivals.js';
import { decidingFile } from '../../clients/common/setup.js';
import { isCurrentFile } from '../../clients/profiles.js';
import type { Rival } from '../../clients/types/config.js';
import type { ClientId } from '../../model/clients.js';
import type { DesiredData, Pin } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import type { Plan } from '../../plan/compile.js';
import { formatDotted } from '../../support/dotted.js';
import { variable } from '../../support/environment.js';
import { sameValue, valueAt } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { contestedPins, isPinned, rivalKeys } from '../../sync/compare/outranking.js';
import { isIgnoredIn, type SettingsFile, settingsFiles } from '../analysis/settings-files.js';
import { toUnset } from '../commands.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

/** A baseline's pins for one client, and that client's settings files, lowest rank first. */
interface Pinned {
  plan: Plan;
  desired: DesiredData;
  client: ClientId;
  files: SettingsFile[];
}

function inEnvironment(name: string, pin: Pin, { atSessionStart }: RuleContext): RuleFinding {
  const where = atSessionStart ? "this session's environment" : 'this shell';
  return {
    severity: 'warning',
    message: `${name} is set in ${where}, which overrides the pin "${formatDotted(pin.path)}".`,
    fix: toUnset(name),
  };
}

/** A pin keeps a variable out of a file, and not out of the shell. */
function byAbsentVariables({ desired }: Pinned, context: RuleContext): RuleFinding[] {
  // A session's environment also has what the files held at its launch.
  if (context.atSessionStart) return [];
  return desired.pins.flatMap((pin) => {
    const [section, name] = pin.path;
    return section === 'env' && name && pin.value === null && variable(name) ? inEnvironment(name, pin, context) : [];
  });
}

function byRivalVariable({ files }: Pinned, pin: Pin, rival: Rival, context: RuleContext): RuleFinding[] {
  const value = rival.variable && variable(rival.variable);
  const isInFile = files.some((file) => rivalKeys(rival, file.value).length > 0);
  if (!rival.variable || !value || isInFile || !beatsPin(rival, value, pin.value)) return [];
  return [inEnvironment(rival.variable, pin, context)];
}

function byRivalKey({ plan, desired, files }: Pinned, pin: Pin, rival: Rival): RuleFinding[] {
  const own = files.findIndex(({ path }) => path === desired.path);
  const inReach = rival.from === 'anywhere' ? files : files.slice(own + Number(rival.from === 'above'));
  return inReach.flatMap((file) =>
    rivalKeys(rival, file.value).flatMap(({ path, value }): RuleFinding[] => {
      const isHidden = !rival.addsUp && decidingFile(files, path) !== file;
      // A baseline may pin one value for most models, and another for some.
      const isMeant = rival.isPerModel && isPinned(desired.pins, path);
      if (isHidden || isMeant || isIgnoredIn(file, path) || !beatsPin(rival, value, pin.value)) return [];
      const [key, pinned] = [formatDotted(path), formatDotted(pin.path)];
      const isInBaseline = file.path === desired.path && sameValue(valueAt(wantedValues(desired), path), value);
      return [
        {
          severity: 'warning',
          message: `"${key}" is set in ${displayPath(file.path)}, which overrides the pin "${pinned}".`,
          fix: isInBaseline
            ? `${displayPath(plan.baseline.file)} asks for both. Take one of them out.`
            : 'Remove that key, or the pin.',
          file: file.path,
          line: file.line(path),
        },
      ];
    }),
  );
}

/** A project's settings outrank the user's, and the user's baseline may not touch them. */
function byProject({ desired, files }: Pinned): RuleFinding[] {
  const outranking = files.filter(({ level }) => level !== 'user');
  return desired.pins.flatMap(({ path, value }) => {
    const winner = decidingFile(
      outranking.filter((file) => !isIgnoredIn(file, path)),
      path,
    );
    const actual = valueAt(winner?.value, path);
    // Lists and maps add up across scopes.
    if (!winner || sameValue(actual, value) || (typeof actual === 'object' && value !== null)) return [];
    return {
      severity: 'warning',
      message: `The user baseline pins "${formatDotted(path)}", but this project sets it too, and its value wins here.`,
      fix: 'Remove it from the project, or accept that with doctor.ignore.',
      file: winner.path,
      line: winner.line(path),
    };
  });
}

function check(pinned: Pinned, context: RuleContext): RuleFinding[] {
  const contested = contestedPins(pinned.client, pinned.desired.pins);
  const byKeys = contested.flatMap(({ pin, rival }) => byRivalKey(pinned, pin, rival));
  // What beats the user's pins in every project is reported in the user's scope.
  if (pinned.plan !== context.plan) {
    const inProject = pinned.files.filter(({ level }) => level !== 'user').map(({ path }) => path);
    return [...byProject(pinned), ...byKeys.filter(({ file = '' }) => inProject.includes(file))];
  }
  const byVariables = contested.flatMap(({ pin, rival }) => byRivalVariable(pinned, pin, rival, context));
  return [...byKeys, ...byVariables, ...byAbsentVariables(pinned, context)];
}

export const pinOverridden = defineRule({
  id: 'pin-overridden',
  // A pinned key has no effect, because [a variable or another key outranks it](clients.md#keys-that-outrank-a-pin), or
  // because a project's settings override your own pin.
  description: 'Something that hookctl does not govern overrides a pin',
  check: (context) =>
    context.plans.flatMap((plan) =>
      plan.files.flatMap((desired) => {
        if (desired.kind !== 'data' || !desired.client || !desired.section || !isCurrentFile(desired)) return [];
        const { client } = desired;
        return check({ plan, desired, client, files: settingsFiles(context, client) }, context);
      }),
    ),
});
