// One of the resident's slots: a pair of FIFOs that one `run` script uses at a time. See model/resident.ts.

import { closeSync, constants, existsSync, openSync, readFileSync, readSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { Journal } from '../dispatch/journal.js';
import { linkAgeMs } from '../store/lock.js';
import { isAlive } from '../support/system.js';
import { type Call, parseCall } from './call.js';

const { O_APPEND, O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = constants;
/** A script writes its process id just after it has created the claim. */
const CLAIM_GRACE_MS = 2000;
const scratch = Buffer.alloc(64 * 1024);

/** Resolves to the reply, or to undefined when the call must go cold. */
export type Answerer = (call: Call, journal: Journal, signal: AbortSignal) => Promise<string | undefined>;

/** A reply that its caller did not live to read must not reach the next one. */
function drain(fifo: number): void {
  try {
    while (readSync(fifo, scratch) > 0);
  } catch {
    // EAGAIN: it is empty.
  }
}

export class Slot {
  /** Of the calls at work. One that was given up on can outlast its script. */
  private readonly journals = new Set<Journal>();
  private from: Socket | undefined;

  /** `path` is that of the slot's files, without their endings. */
  constructor(
    private readonly path: string,
    private readonly answer: Answerer,
  ) {}

  get fifos(): string[] {
    return [`${this.path}.in`, `${this.path}.out`];
  }

  private get claim(): string {
    return `${this.path}.call`;
  }

  get isIdle(): boolean {
    return this.journals.size === 0 && !existsSync(this.claim);
  }

  /** Opens the slot for the next script. */
  listen(): void {
    const out = openSync(`${this.path}.out`, O_RDWR | O_NONBLOCK);
    drain(out);
    const to = new Socket({ fd: out, readable: false }).on('error', () => {});
    const from = new Socket({ fd: openSync(`${this.path}.in`, O_RDONLY | O_NONBLOCK), writable: false });
    const gone = new AbortController();
    let chunks: Buffer[] = [];
    from.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      const call = chunk.at(-1) === 0 ? parseCall(Buffer.concat(chunks)) : undefined;
      if (!call) return;
      chunks = [];
      void this.serve(call, gone.signal).then((line) => to.destroyed || to.write(line));
    });
    // The script has exited. If that was before its reply, the client has given up on the call.
    from
      .on('error', () => {})
      .on('close', () => {
        gone.abort();
        to.destroy();
        // If the state folder has been deleted, the other calls still get their answers.
        if (this.fifos.every(existsSync)) this.listen();
      });
    this.from = from;
    if (existsSync(this.claim)) unlinkSync(this.claim);
  }

  /** Call a few times a second. Tells a waiting script that the resident lives, and frees the claim of a dead one. */
  tick(): void {
    for (const journal of this.journals) journal.note({ beat: true });
    if (linkAgeMs(this.claim) > CLAIM_GRACE_MS && !isAlive(this.claimant())) this.from?.destroy();
  }

  private claimant(): number {
    return Number.parseInt(readFileSync(this.claim, 'utf8'), 10);
  }

  private async serve(call: Call, signal: AbortSignal): Promise<string> {
    // A sandbox that may not write to the folder can still write to a FIFO in it. Only a claim proves the right.
    if (!existsSync(this.claim) || this.claimant() !== call.caller) return 'cold\n';
    const file = openSync(this.claim, O_WRONLY | O_APPEND);
    const journal = new Journal(file);
    this.journals.add(journal);
    try {
      const reply = await this.answer(call, journal, signal);
      return reply === undefined ? 'cold\n' : `${call.caller} ${reply}\n`;
    } finally {
      this.journals.delete(journal);
      closeSync(file);
    }
  }
}
