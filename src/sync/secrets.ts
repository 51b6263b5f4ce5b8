// What must stay out of a baseline, since that is committed.

import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { findBaseline } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { isIgnored } from '../support/git.js';
import { rulesIgnore } from '../support/git-ignore.js';
import { isObject, type Json, type KeyPath, sameValue } from '../support/json.js';
import { join } from '../support/path.js';
import { maskSecrets } from '../support/secrets.js';

/** The part of secretlint's interface for rules that these use. Its own runner is asynchronous, and reads files. */
interface DetectorRule {
  meta: { type: string };
  create(context: object, options: object): { file(source: object): unknown };
}

let hasReported = false;
const context = {
  createTranslator: () => () => '',
  report() {
    hasReported = true;
  },
};
let scanners: ReturnType<DetectorRule['create']>[] | undefined;

function isDetected(content: string): boolean {
  // Created on first use, because reading `rules` loads the library.
  scanners ??= (rules as DetectorRule[])
    .filter(({ meta }) => meta.type === 'scanner')
    .map((rule) => rule.create(context, {}));
  hasReported = false;
  for (const scanner of scanners) scanner.file({ content, ext: '.txt', filePath: 'value.txt' });
  return hasReported;
}

function textsIn(value: Json, path: KeyPath): [KeyPath, string][] {
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, path));
  if (isObject(value)) return Object.entries(value).flatMap(([key, part]) => textsIn(part, [...path, key]));
  return typeof value === 'string' ? [[path, value]] : [];
}

export function holdsSecret(value: Json, path: KeyPath = []): boolean {
  if (!sameValue(maskSecrets(value, path), value)) return true;
  return textsIn(value, path).some(([at, text]) => isDetected(`${at.at(-1) ?? ''}=${text}`));
}

/** Whether git ignores this file and not the baseline, so that any of its values would be shared by being taken. */
export async function isPrivateFile(file: string, scope: Scope): Promise<boolean> {
  const existing = findBaseline(scope);
  const baseline = existing ?? join(scope.folder, 'baseline.yaml');
  // Only git can tell that a baseline which the rules cover has not been committed all the same.
  const isHidden = () => !existing && rulesIgnore(baseline, 'surely');
  return (await isIgnored(file, () => rulesIgnore(file, 'might'))) && !(await isIgnored(baseline, isHidden));
}
