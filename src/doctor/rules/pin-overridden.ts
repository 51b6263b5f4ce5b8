import { isCurrentFile } from '../../clients/profiles.js';
import { decider } from '../../clients/types/diagnostics.js';
import { formatDotted } from '../../support/dotted.js';
import { sameValue, valueAt } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { clientSetups } from '../analysis/client-setups.js';
import { toRun } from '../commands.js';
import type { DoctorContext } from '../context.js';
import { defineRule, type RuleFinding } from '../rule.js';

function byVariables(context: DoctorContext): RuleFinding[] {
  return clientSetups(context)
    .flatMap(({ diagnostics, setup }) => diagnostics.pinOverrides?.(setup) ?? [])
    .map(({ pin, variable, source }) => ({
      severity: 'warning',
      message: `${variable} is set in ${source ? displayPath(source.path) : 'this shell'}, which overrides the pin "${formatDotted(pin)}".`,
      fix: source ? `Remove env.${variable}.` : toRun('unset', variable),
      file: source?.path,
      line: source?.line(['env', variable]),
    }));
}

/** A project's settings outrank the user's, and the user's baseline may not touch them. */
function byProject({ scope, plans, files }: DoctorContext): RuleFinding[] {
  const userFiles = plans.filter((plan) => plan.scope.kind !== scope.kind).flatMap((plan) => plan.files);
  return userFiles.flatMap((desired) => {
    if (desired.kind !== 'data' || !isCurrentFile(desired)) return [];
    const outranking = files.filter(
      (file) => file.client === desired.client && file.scope === 'project' && !file.plugin,
    );
    return desired.pins.flatMap(({ path, value }) => {
      const winner = decider(outranking, path);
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
  });
}

export const pinOverridden = defineRule({
  id: 'pin-overridden',
  description: 'Something that hookctl does not govern beats a pin',
  check: (context) => [...byVariables(context), ...byProject(context)],
});
