// Makes a failing program smaller, for as long as it fails in the same way.

import { flatten, isTree, type Part, type Tree } from "./generator/tree.js";

/** Replacements tried for one node. */
const MOST_CANDIDATES = 4;

/** The nearest nodes inside `part` that have a role. */
function children(part: Part): Tree[] {
  if (typeof part !== "object") return [];
  return (isTree(part) ? part.parts : part).flatMap((each) => (isTree(each) && each.role ? [each] : children(each)));
}

/** The nearest nodes inside `node` that could stand in its place. */
function substitutes(node: Tree, role: string | undefined): Tree[] {
  if (role === "sealed" || role === "declaration") return [];
  return children(node).flatMap((child) => {
    if (child.role === role) return flatten(child) ? [child] : [];
    return child.role === "sealed" ? [] : substitutes(child, role);
  });
}

/** Edits `root` in place. `stillFails` judges the tree as it stands. */
export async function shrink(root: Tree, stillFails: () => Promise<boolean>): Promise<void> {
  async function attempt(nodes: readonly Tree[], replace: (node: Tree) => readonly Part[]): Promise<boolean> {
    const before = nodes.map((node) => node.parts);
    for (const node of nodes) node.parts = replace(node);
    if (await stillFails()) return true;
    for (const [i, node] of nodes.entries()) node.parts = before[i];
    return false;
  }

  /** Tries all at once, then each half. Later statements go first, since they use the earlier ones. */
  async function simplifyAll(nodes: readonly Tree[]): Promise<void> {
    if (nodes.length === 0 || (await attempt(nodes, (node) => [node.simplest ?? ""])) || nodes.length === 1) return;
    await simplifyAll(nodes.slice(nodes.length >> 1));
    await simplifyAll(nodes.slice(0, nodes.length >> 1));
  }

  async function visit(node: Tree, wanted: (node: Tree) => boolean): Promise<void> {
    const reducible = (): Tree[] =>
      children(node).filter((child) => wanted(child) && flatten(child).length > (child.simplest ?? "").length);
    await simplifyAll(reducible());
    for (const child of reducible().reverse()) {
      for (const other of substitutes(child, child.role).slice(0, MOST_CANDIDATES)) {
        if (await attempt([child], () => other.parts)) break;
      }
      await visit(child, wanted);
    }
  }

  for (const wanted of [(node: Tree) => node.simplest === "", () => true]) {
    for (let size = Number.POSITIVE_INFINITY; flatten(root).length < size; ) {
      size = flatten(root).length;
      await visit(root, wanted);
    }
  }
}
