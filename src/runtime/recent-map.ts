// A cache of bounded size.

/** Forgets the entry that was used longest ago. */
export class RecentMap<Key, Item> {
  private readonly items = new Map<Key, Item>();

  constructor(private readonly capacity: number) {}

  get(key: Key): Item | undefined {
    const item = this.items.get(key);
    if (item !== undefined) this.set(key, item);
    return item;
  }

  set(key: Key, item: Item): void {
    const { items } = this;
    items.delete(key);
    items.set(key, item);
    if (items.size > this.capacity) items.delete(items.keys().next().value as Key);
  }
}
