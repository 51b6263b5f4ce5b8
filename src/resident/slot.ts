// One of the resident's slots: the FIFOs that one `run` script uses at a time. See model/resident.ts.

import { constants, existsSync, openSync, readFileSync, readSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Answer } from '../dispatch/request.js';
import { fileAgeMs } from '../support/files.js';
import { isAlive } from '../support/system.js';
import { answerLines } from './answer.js';
import { type Call, parseCall } from './call.js';

/** A script writes its process id just after it has created the claim. */
const CLAIM_GRACE_MS = 2000;
const scratch = Buffer.alloc(64 * 1024);

/** Opens both ends, so that a script's close is no event: macOS would not report it. What an earlier script left is dropped. */
function openFifo(path: string, readable: boolean): Socket {
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  try {
    while (readSync(fd, scratch) > 0);
  } catch {
    // EAGAIN: it is empty.
  }
  return new Socket({ fd, readable, writable: !readable }).on('error', () => {});
}

/** One script's use of the slot. */
interface Exchange {
  from: Socket;
  to: Socket;
  beats: Socket;
  gone: AbortController;
  caller?: number;
}

export class Slot {
  /** A call that was given up on can outlast its script. */
  private atWork = 0;
  private exchange: Exchange | undefined;

  /** `path` is that of the slot's files, without their endings. */
  constructor(
    private readonly path: string,
    private readonly answer: (call: Call, signal: AbortSignal) => Promise<Answer>,
  ) {}

  get fifos(): string[] {
    return ['in', 'out', 'beat'].map((ending) => `${this.path}.${ending}`);
  }

  private get claim(): string {
    return `${this.path}.call`;
  }

  get isIdle(): boolean {
    return this.atWork === 0 && !existsSync(this.claim);
  }

  /** Opens the slot for the next script. */
  listen(): void {
    const exchange: Exchange = {
      from: openFifo(`${this.path}.in`, true),
      to: openFifo(`${this.path}.out`, false),
      beats: openFifo(`${this.path}.beat`, false),
      gone: new AbortController(),
    };
    let chunks: Buffer[] = [];
    exchange.from.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      const call = chunk.at(-1) === 0 ? parseCall(Buffer.concat(chunks)) : undefined;
      if (!call) return;
      chunks = [];
      void this.serve(call, exchange);
    });
    this.exchange = exchange;
    if (existsSync(this.claim)) unlinkSync(this.claim);
  }

  /** Frees the slot if its script has exited. If that was before its reply, the client has given up on the call. */
  freeIfLeft(): void {
    const caller = this.exchange?.caller;
    if (caller && !isAlive(caller)) this.free();
  }

  /** Call a few times a second. Tells a waiting script that the resident lives, and frees the claim of a dead one. */
  tick(): void {
    this.freeIfLeft();
    if (this.atWork > 0) this.exchange?.beats.write('\n');
    if (fileAgeMs(this.claim) > CLAIM_GRACE_MS && !isAlive(this.claimant())) this.free();
  }

  private free(): void {
    const { from, to, beats, gone } = this.exchange ?? {};
    this.exchange = undefined;
    gone?.abort();
    for (const socket of [from, to, beats]) socket?.destroy();
    // If the state folder has been deleted, the other calls still get their answers.
    if (this.fifos.every(existsSync)) this.listen();
  }

  private claimant(): number {
    return Number.parseInt(readFileSync(this.claim, 'utf8'), 10);
  }

  private async serve(call: Call, exchange: Exchange): Promise<void> {
    // A sandbox that may not write to the folder can still write to a FIFO in it. Only a claim proves the right.
    if (!existsSync(this.claim) || this.claimant() !== call.caller) return void exchange.to.write('cold\n');
    exchange.caller = call.caller;
    exchange.to.write(`${call.caller}\n`);
    this.atWork += 1;
    try {
      exchange.to.write(answerLines(await this.answer(call, exchange.gone.signal)));
    } finally {
      this.atWork -= 1;
    }
  }
}
