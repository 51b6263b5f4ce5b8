import { Writable } from 'node:stream';
import chalk from 'chalk';
import { type Instance, render } from 'ink';
import type { ReactNode } from 'react';
import { ScrollLimitListener } from './components/scroll-pane.js';
import { Keyboard, type KeyName, KeyStream } from './keyboard.js';
import type { BoxSize } from './size.js';
import type { UiState } from './state.js';
import type { Terminal } from './terminal.js';
import { Screen } from './views/screen.js';

interface DisplayListener {
  onKey(key: KeyName): void;
  onResize(): void;
  /** A component threw. */
  onError(error: unknown): void;
}

/** Ink, between the terminal and the controller: keys come from it, and states go to it. */
export class Display {
  /** How far the pane that was last drawn can scroll. */
  scrollLimit = 0;
  private frame = '';
  private ink?: Instance;
  private readonly keys = new KeyStream();

  constructor(
    private readonly terminal: Terminal,
    private readonly listener: DisplayListener,
  ) {}

  get size(): BoxSize {
    return this.terminal.size;
  }

  /** Mounts Ink with nothing to show, so that it is reading keys before there is a first frame. */
  open(): void {
    // Left to itself, chalk would drop bold and inverse too when CI is set, or when it does not know the terminal.
    chalk.level = 1;
    this.terminal.open();
    this.ink = render(this.root(), {
      stdin: this.keys as unknown as NodeJS.ReadStream,
      stdout: this.frameStream(),
      debug: true,
      exitOnCtrlC: false,
      patchConsole: false,
      isScreenReaderEnabled: false,
    });
    this.ink.waitUntilExit().catch(this.listener.onError);
    process.stdin.setEncoding('utf8').on('data', this.keys.feed).resume();
    process.stdout.on('resize', this.onResize);
  }

  close(): void {
    process.stdout.off('resize', this.onResize);
    process.stdin.off('data', this.keys.feed).pause();
    this.terminal.close();
    this.ink?.unmount();
  }

  suspend(): void {
    this.terminal.suspend();
  }

  /** Gives the terminal and its keys to another program, until `work` ends. */
  async lend(work: () => Promise<void>): Promise<void> {
    process.stdin.pause();
    try {
      await this.terminal.lend(work);
    } finally {
      process.stdin.resume();
    }
  }

  draw(state: UiState): void {
    this.show(<Screen state={state} size={this.size} />);
  }

  /** Ink renders again when a pane has measured its content. Only its last frame is shown. */
  show(screen: ReactNode): void {
    this.ink?.rerender(this.root(screen));
    this.terminal.draw(this.frame);
  }

  private root(screen?: ReactNode): ReactNode {
    return (
      <ScrollLimitListener value={this.onScrollLimit}>
        <Keyboard onKey={this.listener.onKey} />
        {screen}
      </ScrollLimitListener>
    );
  }

  private readonly onScrollLimit = (limit: number): void => {
    this.scrollLimit = limit;
  };

  private readonly onResize = (): void => {
    this.terminal.forget();
    this.listener.onResize();
  };

  /** In Ink's debug mode, each write is one whole frame. */
  private frameStream(): NodeJS.WriteStream {
    const stream = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        this.frame = frame;
        done();
      },
    });
    return Object.defineProperty(stream, 'columns', { get: () => this.size.width }) as NodeJS.WriteStream;
  }
}
