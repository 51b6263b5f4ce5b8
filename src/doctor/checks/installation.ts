import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { callsHookctl } from '../../model/registration.js';
import { ledgerFolder } from '../../store/ledger.js';
import { locationPath } from '../../store/location.js';
import { readChains } from '../../store/plan.js';
import { commandFor } from '../../store/scope.js';
import { describeError } from '../../support/errors.js';
import { realPath, statOf } from '../../support/files.js';
import { ancestors, displayPath } from '../../support/paths.js';
import { suggestion } from '../../support/suggest.js';
import { findProgram, isExecutable } from '../../support/tools.js';
import { CATALOG } from '../catalog.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';

// hookctl itself.

/** Follows the `run` script's search, without running that script, which is a file of the project. */
export function unreachableHookctl({ scope, plan, disk, files, plans, broken }: DoctorContext): Finding[] {
  const governed = [...plans, ...broken].map((each) => each.scope.kind);
  const orphans = files.filter(
    ({ value, scope: kind, plugin, client }) =>
      !plugin && !governed.includes(kind) && CLIENTS[client].hookFile.read(value ?? {}).some(callsHookctl),
  );
  const findings = orphans.map(
    ({ path, line }): Finding => ({
      id: 'hookctl-unreachable',
      severity: 'error',
      message: `${displayPath(path)} calls hookctl, but there is no baseline for it, so those entries run no hook.`,
      fix: 'Restore the baseline, or remove the entries.',
      file: path,
      line: line(['hooks']),
    }),
  );
  if (!plan) return findings;
  const [node = '', recorded = ''] = disk.text(locationPath())?.split('\n') ?? [];
  const copies = [
    ...(scope.kind === 'project' ? [join(scope.root, 'node_modules', 'hookctl')] : []),
    recorded,
    ...findProgram('hookctl').map((program) => dirname(dirname(realPath(program)))),
  ];
  const hasCopy = copies.some((folder) => folder && existsSync(join(folder, 'dist', 'dispatch.cjs')));
  if (hasCopy && (isExecutable(node) || findProgram('node').length > 0)) return findings;
  const run = join(scope.folder, 'run');
  return [
    ...findings,
    {
      id: 'hookctl-unreachable',
      // Before the first apply, as in a fresh clone under CI, there is nothing to find yet.
      severity: readChains(scope) ? 'error' : 'warning',
      message: `${displayPath(run)} cannot find ${hasCopy ? 'Node' : 'hookctl'} on this machine, so no hook of the baseline runs.`,
      fix: `Run \`${commandFor(scope, 'apply')}\`, which records where both are.`,
      file: run,
    },
  ];
}

function whyUnwritable(folder: string): string | undefined {
  const nearest = ancestors(folder).find((path) => statOf(path)) ?? folder;
  const stat = statOf(nearest);
  if (!stat?.isDirectory()) return `${displayPath(nearest)} is not a folder.`;
  if ((stat.mode & 0o222) === 0) return `${displayPath(nearest)} is read-only.`;
  try {
    accessSync(nearest, constants.W_OK);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

export function unwritableState({ scope, plan }: DoctorContext): Finding[] {
  const why = plan && (whyUnwritable(scope.state) ?? whyUnwritable(ledgerFolder(scope)));
  if (!why) return [];
  const message = `hookctl cannot write its state, so it records no run and repairs no file: ${why}`;
  return [
    {
      id: 'state-unwritable',
      severity: 'error',
      message,
      fix: 'Make it writable, or point XDG_STATE_HOME at a folder that is.',
    },
  ];
}

export function unknownIgnores({ plan }: DoctorContext): Finding[] {
  return (plan?.baseline.value.doctor?.ignore ?? []).flatMap(({ id }, index): Finding[] => {
    if (Object.hasOwn(CATALOG, id)) return [];
    const hint = suggestion(id, Object.keys(CATALOG));
    return [
      {
        id: 'ignore-unknown',
        severity: 'warning',
        message: `doctor.ignore names "${id}", which is no finding, so the entry silences nothing.`,
        fix: hint.startsWith('Did') ? hint : 'Use the id that doctor prints beside the finding.',
        ...plan?.baseline.locate(['doctor', 'ignore', index]),
      },
    ];
  });
}
