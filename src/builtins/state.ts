import { GUARD_STATE_MIGRATIONS } from '../store/migrations.js';
import type { Migration, RecordFormat } from '../store/record.js';
import { RecordFile } from '../store/record.js';
import { isHeld, setHeld } from '../store/sessions.js';
import { join } from '../support/path.js';
import { safeName } from '../support/paths.js';

/**
 * One file of a built-in in a session's folder. Change it only under `withSessionLock`.
 *
 * A file that a newer release wrote must stay as it is, and must not lock the session for good. So it counts as
 * damaged, and what this release writes from then on goes into a file beside it.
 */
export class StateFile<T extends object> {
  private readonly usual: RecordFile<T>;
  private readonly beside: RecordFile<T | { removed: true }>;

  constructor(sessionDir: string, name: string, isSound: RecordFormat['isSound'], migrations: Migration[] = []) {
    const path = join(sessionDir, safeName(name));
    const version = migrations.length + 1;
    this.usual = new RecordFile(`${path}.json`, { version, migrations, isSound });
    this.beside = new RecordFile(`${path}.json.${version}`, {
      version,
      isSound: (fields) => fields.removed === true || isSound(fields),
    });
  }

  /** Undefined when there is none. A file that is there but cannot be used is `damaged`, never taken for none. */
  read(): T | undefined | 'damaged' {
    const stored = this.usual.read();
    if (stored.state === 'sound') return stored.value;
    if (stored.state === 'absent') return undefined;
    const own = 'error' in stored ? this.beside.peek() : undefined;
    if (!own) return 'damaged';
    return 'removed' in own ? undefined : own;
  }

  /** For state whose loss is harmless. */
  readOr(fallback: T): T {
    const stored = this.read();
    return typeof stored === 'object' ? stored : fallback;
  }

  write(state: T): void {
    if (this.isTaken()) this.beside.write(state);
    else this.usual.write(state);
  }

  remove(): void {
    if (this.isTaken()) this.beside.write({ removed: true });
    else this.usual.remove();
  }

  private isTaken(): boolean {
    return 'error' in this.usual.read();
  }
}

/** State that a guarantee rests on. If its file is lost, by pruning or by accident, it reads as damaged and not as none. */
export class GuardedStateFile<T extends object> extends StateFile<T> {
  constructor(
    private readonly sessionDir: string,
    private readonly name: string,
    isSound: RecordFormat['isSound'],
  ) {
    super(sessionDir, name, isSound, GUARD_STATE_MIGRATIONS);
  }

  override read(): T | undefined | 'damaged' {
    return super.read() ?? (isHeld(this.sessionDir, this.name) ? this.readAgain() : undefined);
  }

  /** A reader holds no lock, so the first write may have come between its two looks. */
  private readAgain(): T | undefined | 'damaged' {
    return super.read() ?? (isHeld(this.sessionDir, this.name) ? 'damaged' : undefined);
  }

  override write(state: T): void {
    super.write(state);
    setHeld(this.sessionDir, this.name, true);
  }

  override remove(): void {
    setHeld(this.sessionDir, this.name, false);
    super.remove();
  }
}
