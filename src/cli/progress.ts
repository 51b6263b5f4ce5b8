const QUIET_MS = 1000;

/** Says on stderr how far long work has come: in one line at a terminal, and elsewhere in a line for each tenth. */
export class Progress {
  private readonly started = Date.now();
  private shown = -1;
  private isOnScreen = false;

  constructor(private readonly label: string) {}

  update(done: number, total: number): void {
    const { stderr } = process;
    const step = stderr.isTTY ? 1 : 10;
    const percent = Math.min(100, Math.floor((100 * done) / total / step) * step);
    if (percent === this.shown || Date.now() - this.started < QUIET_MS) return;
    this.clear();
    this.shown = percent;
    this.isOnScreen = Boolean(stderr.isTTY);
    stderr.write(`${this.label}: ${percent}%${stderr.isTTY ? '' : '\n'}`);
  }

  /** Call before printing anything else. */
  clear(): void {
    if (!this.isOnScreen) return;
    process.stderr.write('\r\x1b[K');
    this.isOnScreen = false;
    this.shown = -1;
  }
}

export const READING_RECORDS = "Reading the clients' records of past sessions";

export async function withProgress<T>(label: string, work: (update: Progress['update']) => Promise<T>): Promise<T> {
  const progress = new Progress(label);
  try {
    return await work((done, total) => progress.update(done, total));
  } finally {
    progress.clear();
  }
}
