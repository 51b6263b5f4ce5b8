/** A queue with one reader, who can wait for the next item. */
export class Inbox<Item> {
  private readonly items: Item[] = [];
  private wake?: () => void;

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  put(item: Item): void {
    this.items.push(item);
    this.wake?.();
  }

  async take(): Promise<Item> {
    if (this.isEmpty) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.items.shift() as Item;
  }
}
