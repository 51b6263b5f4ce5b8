// The folder that a client process has for its resident dispatcher. model/resident.ts says what is in it.

import { closeSync, constants, openSync, readFileSync, rmSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { createOnce, fileAgeMs, isFile, writePrivate } from '../support/files.js';
import { basename, dirname, join } from '../support/path.js';
import { RecordFile } from './record.js';

/** A resident that cannot start is tried again this much later. */
const START_AGAIN_MS = 30_000;

export class ResidentFolder {
  constructor(readonly path: string) {}

  /** The process id of the client. */
  get client(): number {
    return Number.parseInt(basename(this.path), 10);
  }

  get parent(): string {
    return dirname(this.path);
  }

  /** The process id of the resident that calls go to. */
  get current(): number | undefined {
    const file = join(this.path, 'pid');
    return (isFile(file) && Number(readFileSync(file, 'utf8'))) || undefined;
  }

  slotsOf = (resident: number) => join(this.path, String(resident));

  /** A FIFO that the resident holds open. Unlike its process id, that cannot outlive it or pass to another process. */
  lifelineOf = (resident: number) => join(this.slotsOf(resident), 'alive');

  isAlive(resident: number | undefined): boolean {
    if (!resident) return false;
    try {
      closeSync(openSync(this.lifelineOf(resident), constants.O_WRONLY | constants.O_NONBLOCK));
      return true;
    } catch {
      return false;
    }
  }

  /** Of several calls that find no resident, one gets to start it. */
  claimStart(): boolean {
    const claim = join(this.path, 'starting');
    if (fileAgeMs(claim) > START_AGAIN_MS) rmSync(claim, { force: true });
    return createOnce(claim);
  }

  open(resident: number): void {
    writePrivate(join(this.path, 'pid'), `${resident}\n`);
    rmSync(join(this.path, 'starting'), { force: true });
  }

  /** Further calls go cold, and start another resident. */
  close(resident: number): void {
    if (this.current === resident) rmSync(join(this.path, 'pid'), { force: true });
  }
}

/** Why the scope's latest resident could not start. It has no terminal to say so in. */
export const startFailureFile = (scope: Scope) =>
  new RecordFile<{ why: string }>(join(scope.state, 'resident-failure.json'), {
    version: 1,
    isSound: ({ why }) => typeof why === 'string',
  });
