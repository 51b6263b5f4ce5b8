// A plugin's hook runs beside hookctl's entry, and may write before or after it. So each snapshot of its file is compared
// with the previous one, which is stored.

import type { Expectation, Scope } from '../model/plan.js';
import { RecordFile } from '../store/record.js';
import { isObject } from '../support/json.js';
import { join } from '../support/path.js';
import { shortHash } from '../support/paths.js';
import { type FileSnapshot, hasEvidence, orElse, snapshotOf } from './collect.js';

type FileExpectation = Extract<Expectation, { kind: 'file' }>;

/** A path may differ from session to session. */
const PATHS_KEPT = 20;

export class PluginFile {
  private readonly record: RecordFile<{ looks: Record<string, FileSnapshot> }>;
  private looks: Record<string, FileSnapshot>;

  constructor(
    scope: Scope,
    hook: string,
    private readonly expectation: FileExpectation,
  ) {
    const path = join(scope.state, 'looks', `${shortHash(`${hook} ${expectation.key}`)}.json`);
    this.record = new RecordFile(path, { version: 1, isSound: ({ looks }) => isObject(looks) });
    this.looks = this.record.peek()?.looks ?? {};
  }

  get paths(): string[] {
    return Object.keys(this.looks);
  }

  /** Takes a snapshot, and says whether the file was written since the previous one. The first time, whether it exists. */
  look(path: string): boolean {
    const { [path]: before, ...others } = this.looks;
    const { contains } = this.expectation;
    // A file that cannot be examined is no evidence.
    const now = orElse<FileSnapshot>({ stamp: '', size: 0 }, () => snapshotOf(path, contains));
    this.looks = Object.fromEntries([...Object.entries(others), [path, now]].slice(-PATHS_KEPT));
    return orElse(false, () => hasEvidence(path, before, contains));
  }

  save(): void {
    this.record.write({ looks: this.looks });
  }
}
