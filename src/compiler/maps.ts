// Helpers for maps.

/** Adds to the list that a map holds for a key. */
export function addTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (items) items.push(item);
  else map.set(key, [item]);
}

/** The map's entry for a key, made on first use. */
export function entry<Key, Item>(
  map: { get(key: Key): Item | undefined; set(key: Key, item: Item): unknown },
  key: Key,
  make: () => Item,
): Item {
  let item = map.get(key);
  if (item === undefined) {
    item = make();
    map.set(key, item);
  }
  return item;
}

/** Gives each thing a number of its own, for keys that are made of several things. */
export class Numbering<Thing> {
  private readonly numbers = new Map<Thing, number>();

  of(thing: Thing): number {
    return entry(this.numbers, thing, () => this.numbers.size);
  }
}
