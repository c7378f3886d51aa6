// Builds atomics on 64 bits and on floats from WGSL's, which take only integers of one word.

import { fromWords, toWords } from "../../ir/bits.js";
import { type Builder, u32 } from "../../ir/builder.js";
import { applyAtomic } from "../../ir/combine.js";
import type { Atomic, Func, Instr, Load, Local, Store, Value } from "../../ir/nodes.js";
import { type Rewriter, rewrite } from "../../ir/rewrite.js";
import { F32, isWord, type Type, U32 } from "../../ir/types.js";
import { accessedType, isAccess } from "../../ir/walk.js";
import type { Compilation } from "../pass.js";
import { findStrictAccesses } from "./atomic-plan.js";
import { type Cell, lockedCell, wordCell } from "./cells.js";
import { hiddenZero } from "./dependencies.js";
import { ALONE, findPeers, type Peers, type Step } from "./peers.js";

/** In trips of an idle loop. */
const LONGEST_PAUSE = 2 ** 13;
const NEGATIVE_ZERO = 0x80000000;

export function lowerWideAtomics(func: Func, { launch, target }: Compilation): Func {
  const strict = findStrictAccesses(func, launch);
  const spaceOf = ({ args }: Instr): string | undefined => args[0].type.space;
  // One address must always meet the same lock, whichever pointer reaches it.
  const hasGroupLocks = ![...strict].some((access) => spaceOf(access) === "generic");
  return rewrite(func, (b, instr, args) => {
    if (!isAccess(instr)) return undefined;
    const [pointer, ...operands] = args;
    if (!strict.has(instr)) {
      if (instr.op !== "atomic" || isWord(instr.type)) return undefined;
      (instr.type === F32 ? addBySwapping : updateByHalves)(b, instr, pointer, operands[0]);
      return null;
    }
    const type = accessedType(instr);
    const atOneInstant = (): Value => {
      const inGroup = hasGroupLocks && spaceOf(instr) === "local";
      const cell = type === F32 ? wordCell(b, pointer, instr.at) : lockedCell(b, pointer, inGroup, instr.at);
      const peers = target.capabilities.subgroups ? findPeers(b, b.bitcast(pointer, U32)) : ALONE;
      const fn = instr.op === "atomic" ? instr.fn : "exchange";
      const step: Step = (old, given) => (instr.op === "load" ? old : applyAtomic(b, fn, old, given));
      return retry(b, cell, peers, { type, step, operands });
    };
    return instr.op === "atomic" ? atOneInstant() : whereAligned(b, instr, args, atOneInstant);
  });
}

/** A cell is whole words, as every atomic's value is. So an access between words, as to a packed field, stays plain. */
function whereAligned(b: Rewriter, access: Load | Store, args: readonly Value[], aligned: () => Value): Value {
  const result = b.local("loaded", b.constant(accessedType(access), 0));
  const keep = (value: Value | undefined): void => {
    if (access.op === "load") b.set(result, value as Value);
  };
  const isAligned = b.compare("eq", b.binary("and", b.bitcast(args[0], U32), 3), 0);
  b.if(
    isAligned,
    () => keep(aligned()),
    () => keep(b.copy(access, args)),
  );
  return b.get(result);
}

/** Each half by itself. Whichever addition wraps the low word carries, so the total is right once all have ended. */
function updateByHalves(b: Builder, { fn, at }: Atomic, pointer: Value, operand: Value): void {
  const adds = fn === "add" || fn === "sub";
  const onWord = adds ? "add" : fn;
  const [low, high] = toWords(b, fn === "sub" ? b.unary("neg", operand) : operand);
  const old = b.atomic(onWord, pointer, [low], at);
  const rest = adds ? b.binary("add", high, b.convert(b.compare("lt", b.binary("add", old, low), low), U32)) : high;
  b.if(b.compare("ne", rest, fn === "and" ? -1 : 0), () => b.atomic(onWord, b.offset(pointer, 4), [rest], at));
}

/**
 * Takes the sum out of memory, adds to it and swaps it back. Whatever others have left there meanwhile is added in the
 * next round. No attempt is wasted, so contention thins out quickly, where a compare-and-swap lets one through a round.
 */
function addBySwapping(b: Builder, { fn, at }: Atomic, pointer: Value, operand: Value): void {
  const swap = (bits: Value): Value => b.atomic("exchange", pointer, [bits], at);
  const held = b.local("held", fn === "sub" ? b.unary("neg", operand) : operand);
  b.loop((done) => {
    const sum = b.binary("add", b.bitcast(swap(u32(NEGATIVE_ZERO)), F32), b.get(held));
    const displaced = swap(b.bitcast(sum, U32));
    b.if(b.compare("eq", b.binary("and", displaced, ~NEGATIVE_ZERO), 0), () => b.break(done));
    b.set(held, b.bitcast(displaced, F32));
  }, 1);
}

interface Update {
  readonly type: Type;
  readonly step: Step;
  readonly operands: readonly Value[];
}

/** Reads, computes and commits until nobody has come between, and gives the old value. */
function retry(b: Builder, cell: Cell, peers: Peers, { type, step, operands }: Update): Value {
  const result = b.local("old", b.constant(type, 0));
  const [pause, noise] = [b.local("pause", u32(0)), b.local("noise", seedOf(b))];
  b.loop((done) => {
    const seen = fromLeadersRead(b, cell, peers, b.get(noise));
    const { found, last } = peers.apply(step, peers.fromLeader(fromWords(b, seen, type)), operands);
    b.set(result, found);
    // If a driver could tell that a commit ends the loop, it might move the commit after it. Lanes in lockstep would
    // then spin on a lock that their neighbour holds and never gets to release.
    const outcome = b.local("committed", hiddenZero(b));
    peers.lead(() => cell.commit(seen, toWords(b, last), (proof) => b.set(outcome, proof)));
    b.if(b.compare("ne", peers.fromLeader(b.get(outcome)), 0), () => b.break(done));
    backOff(b, pause, noise);
  }, 1);
  return b.get(result);
}

/** Neighbours share a seed, since lanes in lockstep all wait for the one that pauses longest. */
function seedOf(b: Builder): Value {
  const [x, y, z] = [0, 1, 2].map((axis) => b.workItem("globalId", axis));
  return [y, z].reduce((seed, id) => b.binary("add", scramble(b, seed), id), b.binary("shr", x, 5));
}

const scramble = (b: Builder, x: Value): Value => b.binary("add", b.binary("mul", x, 0x9e3779b1), 1);

/**
 * Idles for a random time, up to a `pause` that each failure lengthens by a quarter. A crowd thus spreads out, and
 * leaves the memory free for whoever is committing. The next attempt depends on `noise`, which keeps the loop alive.
 */
function backOff(b: Builder, pause: Local, noise: Local): void {
  const stir = (): void => b.set(noise, scramble(b, b.get(noise)));
  const longest = b.get(pause);
  stir();
  b.repeat(b.binary("shr", b.binary("mul", b.binary("shr", b.get(noise), 16), longest), 16), stir, 1);
  const longer = b.binary("add", b.binary("add", longest, b.binary("shr", longest, 2)), 4);
  b.set(pause, b.intrinsic("min", [longer, u32(LONGEST_PAUSE)]));
}

/** The cell's words in the leader, and zeros in its peers. */
function fromLeadersRead(b: Builder, cell: Cell, peers: Peers, earlier: Value): Value[] {
  const words = Array.from({ length: cell.words }, () => b.local("seen", u32(0)));
  peers.lead(() => {
    for (const [index, word] of cell.read(earlier).entries()) b.set(words[index], word);
  });
  return words.map((word) => b.get(word));
}
