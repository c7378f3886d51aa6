// Removes what cannot affect the result, and gives each independent use of a local a local of its own.
// A variable that the source reuses then no longer mixes the roots, alignment or uniformity of its uses.

import { type Definition, reachingDefinitions } from "../../analysis/definitions.js";
import type { Body, Func, Instr, Local } from "../../ir/nodes.js";
import { Rewriter } from "../../ir/rewrite.js";
import { bodiesOf, hasEffect, isCompound, isFree } from "../../ir/walk.js";
import { entry } from "../../maps.js";

/** A union-find node for the accesses that must share a local. */
interface Web {
  parent?: Web;
}

function rootOf(web: Web): Web {
  let root = web;
  while (root.parent) root = root.parent;
  if (root !== web) web.parent = root;
  return root;
}

export function sweep(func: Func): Func {
  const definitions = reachingDefinitions(func.body);
  const parents = new Map<Instr, Instr>();
  const live = new Set<Instr>();
  const webs = new Map<Instr | Definition, Web>();

  function seed(body: Body, parent?: Instr): void {
    for (const instr of body) {
      if (parent) parents.set(instr, parent);
      if (isCompound(instr)) for (const inner of bodiesOf(instr)) seed(inner, instr);
      if (instr.op === "loop" || (hasEffect(instr) && instr.op !== "set" && !isCompound(instr))) live.add(instr);
    }
  }

  function joinDefinitions(get: Instr): void {
    const web: Web = {};
    webs.set(get, web);
    const first = definitions.get(get);
    for (const pending = first ? [first] : []; pending.length; ) {
      const definition = pending.pop() as Definition;
      const met = webs.get(definition);
      if (met) {
        if (rootOf(met) !== rootOf(web)) rootOf(web).parent = rootOf(met);
        continue;
      }
      webs.set(definition, web);
      for (const source of definition.sources) pending.push(source);
      if (definition.set) {
        webs.set(definition.set, web);
        live.add(definition.set);
      }
    }
  }

  seed(func.body);
  // A set's iterator also visits what is added on the way.
  for (const instr of live) {
    for (const arg of instr.args) if (!isFree(arg)) live.add(arg);
    const parent = parents.get(instr);
    if (parent) live.add(parent);
    if (instr.op === "get") joinDefinitions(instr);
  }

  return new Sweeper(live, webs).run(func);
}

class Sweeper extends Rewriter {
  private readonly locals = new Map<Web, Local>();
  private readonly claimed = new Set<Local>();

  constructor(
    private readonly live: ReadonlySet<Instr>,
    private readonly webs: ReadonlyMap<Instr | Definition, Web>,
  ) {
    super();
  }

  protected override rewriteOne(instr: Instr): void {
    if (this.live.has(instr)) super.rewriteOne(instr);
  }

  // Folding here could leave fresh dead code behind.
  override emit(instr: Instr): Instr {
    return this.append(instr);
  }

  protected override visit(instr: Instr, args: readonly Instr[]): Instr | undefined {
    if (instr.op !== "get" && instr.op !== "set") return this.copy(instr, args);
    const local = entry(this.locals, rootOf(this.webs.get(instr) as Web), () => {
      const isFirst = !this.claimed.has(instr.local);
      this.claimed.add(instr.local);
      return isFirst ? instr.local : { ...instr.local };
    });
    return local === instr.local
      ? this.copy(instr, args)
      : this.append({ op: instr.op, type: instr.type, args, local });
  }
}
