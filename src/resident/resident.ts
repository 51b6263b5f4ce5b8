// The life of a resident dispatcher: it serves one client process, and leaves when that has gone or it is out of date.

import { execFileSync } from 'node:child_process';
import { chmodSync, constants, mkdirSync, openSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import type { Answer } from '../dispatch/request.js';
import type { Scope } from '../model/plan.js';
import { SLOTS } from '../model/resident.js';
import { placesOfCopies } from '../plan/own-copies.js';
import { locationPath } from '../store/location.js';
import type { ResidentFolder } from '../store/resident.js';
import { sleep } from '../support/deadline.js';
import { listFolder, makePrivateFolder, type Stamps, stampsOf, unchanged } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';
import { isAlive, memoryBytes, processId } from '../support/system.js';
import { answerCall } from './answer.js';
import type { Call } from './call.js';
import { Slot } from './slot.js';

const TICK_MS = 250;
/** A huge payload leaves the process large for good, so it makes way for a new one. */
const MEMORY_LIMIT = 110 * 1024 * 1024;

/** The files that decide which code a `run` script would start. */
function codeStamps(scope: Scope): Stamps {
  const copies = [packageRoot, ...placesOfCopies(scope)];
  return stampsOf([
    join(scope.folder, 'run'),
    join(scope.folder, 'run.conf'),
    locationPath(),
    // A copy whose name is not known yet shows as a change of the folder that will hold it.
    ...copies.map((copy) => join(copy, 'dist', 'dispatcher.cjs').replace(/\/hookctl-\*\/.*/, '')),
  ]);
}

export class Resident {
  private readonly own: string;
  private readonly slots: Slot[];
  private readonly stamps: Stamps;
  private isLeaving = false;

  constructor(
    private readonly folder: ResidentFolder,
    private readonly scope: Scope,
  ) {
    this.own = folder.slotsOf(processId);
    this.stamps = codeStamps(scope);
    this.slots = SLOTS.map((slot) => new Slot(join(this.own, String(slot)), (...args) => this.answer(...args)));
  }

  open(): void {
    const { folder, own, slots } = this;
    makePrivateFolder(folder.path);
    for (const path of [folder.parent, folder.path]) chmodSync(path, 0o700);
    rmSync(own, { recursive: true, force: true });
    mkdirSync(own, 0o700);
    const lifeline = folder.lifelineOf(processId);
    execFileSync('mkfifo', ['-m', '600', lifeline, ...slots.flatMap(({ fifos }) => fifos)]);
    openSync(lifeline, constants.O_RDONLY | constants.O_NONBLOCK);
    for (const slot of slots) slot.listen();
    folder.open(processId);
  }

  /** Resolves when there is nothing more to do. */
  async serve(): Promise<void> {
    while (!this.isLeaving || !this.slots.every(({ isIdle }) => isIdle)) {
      await sleep(TICK_MS);
      for (const slot of this.slots) slot.tick();
      const isWanted = isAlive(this.folder.client) && this.folder.current === processId;
      if (!isWanted || !unchanged(this.stamps) || memoryBytes() > MEMORY_LIMIT) this.leave();
    }
    this.removeFiles();
  }

  private leave(): void {
    this.isLeaving = true;
    this.folder.close(processId);
  }

  private async answer(call: Call, signal: AbortSignal): Promise<Answer> {
    for (const slot of this.slots) slot.freeIfLeft();
    if (!unchanged(this.stamps)) this.leave();
    return this.isLeaving ? { declined: 'stale' } : answerCall(call, this.scope, signal);
  }

  private removeFiles(): void {
    const { folder, own } = this;
    // A script that opens a FIFO while the folder is being emptied would create a plain file, and write its call there.
    renameSync(own, `${own}.old`);
    rmSync(`${own}.old`, { recursive: true, force: true });
    if (isAlive(folder.client)) return;
    for (const name of listFolder(folder.path).filter((each) => !folder.isAlive(Number(each))))
      rmSync(join(folder.path, name), { recursive: true, force: true });
    if (listFolder(folder.path).length === 0) rmdirSync(folder.path);
  }
}
