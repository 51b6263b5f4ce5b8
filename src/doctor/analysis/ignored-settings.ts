// Settings that a client does not take from the file that they are in.

import { CLIENTS, DIAGNOSTICS } from '../../clients/index.js';
import type { IgnoredSetting } from '../../clients/types/diagnostics.js';
import type { ClientId } from '../../model/clients.js';
import { wantedValues } from '../../model/desired.js';
import { placeOf } from '../../plan/client-files.js';
import type { Plan } from '../../plan/compile.js';
import { formatDotted } from '../../support/dotted.js';
import { displayPath } from '../../support/paths.js';
import type { DoctorContext } from '../context.js';
import type { RuleFinding } from '../rule.js';
import { settingsFiles } from './settings-files.js';

function describe(client: ClientId, file: string, { path, when, fix }: IgnoredSetting) {
  const [key, ending] = [`"${formatDotted(path)}"`, when ? ` ${when}` : ''];
  const message = `${CLIENTS[client].title} ignores ${key} in ${displayPath(file)}${ending}.`;
  return { message, fix, cause: { key: [file, fix].join(), label: key + ending } };
}

/** The settings and pins that a baseline writes to a file from which the client does not take them. */
export function ignoredInBaseline({ files, scope, baseline }: Plan): RuleFinding[] {
  return files.flatMap((desired) => {
    if (desired.kind !== 'data' || !desired.client || !desired.section) return [];
    const { client, path: file } = desired;
    return DIAGNOSTICS[client].ignoredSettings(wantedValues(desired), scope.kind).map((ignored) => {
      const place = placeOf(desired, ignored.path);
      const severity = ignored.isPartial && place.at(-2) !== 'pins' ? 'info' : 'warning';
      return { severity, ...describe(client, file, ignored), ...baseline.locate(place) };
    });
  });
}

export function ignoredInFiles(context: DoctorContext, client: ClientId): RuleFinding[] {
  return settingsFiles(context, client).flatMap(({ path: file, value, level, line }) => {
    const desired = context.plans.flatMap(({ files }) => files).find(({ path }) => path === file);
    const wanted = wantedValues(desired?.kind === 'data' ? desired : undefined);
    const inBaseline = DIAGNOSTICS[client].ignoredSettings(wanted, level).map(({ path }) => formatDotted(path));
    return DIAGNOSTICS[client]
      .ignoredSettings(value, level)
      .filter(({ path }) => !inBaseline.includes(formatDotted(path)))
      .map((ignored) => ({
        severity: ignored.isPartial ? 'info' : 'warning',
        ...describe(client, file, ignored),
        file,
        line: line(ignored.path),
      }));
  });
}
