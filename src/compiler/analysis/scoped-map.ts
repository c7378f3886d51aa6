/** A map whose changes can be taken back, for facts that hold only inside one branch. */
export class ScopedMap<Key, Item> {
  private readonly items = new Map<Key, Item | undefined>();
  private readonly undo: [Key, Item | undefined][] = [];

  get(key: Key): Item | undefined {
    return this.items.get(key);
  }

  set(key: Key, item: Item | undefined): void {
    this.undo.push([key, this.items.get(key)]);
    this.items.set(key, item);
  }

  mark(): number {
    return this.undo.length;
  }

  /** What has changed since `mark`, with its present value. */
  changesSince(mark: number): Map<Key, Item | undefined> {
    return new Map(this.undo.slice(mark).map(([key]) => [key, this.items.get(key)]));
  }

  rollBack(mark: number): void {
    while (this.undo.length > mark) {
      const [key, item] = this.undo.pop() as [Key, Item | undefined];
      this.items.set(key, item);
    }
  }
}
