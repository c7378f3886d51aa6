// Peers are the lanes of a subgroup that update one address at once. Their leader does it for all, in one attempt,
// which divides the contention by the size of a subgroup.

import { fromWords, toWords } from "../../ir/bits.js";
import { type Builder, u32 } from "../../ir/builder.js";
import type { Value } from "../../ir/nodes.js";
import { typeOf } from "../../ir/types.js";

/** What one update makes of a value. */
export type Step = (old: Value, operands: readonly Value[]) => Value;

export interface Peers {
  /** Emits `fill` for the leader alone. */
  lead(fill: () => void): void;
  fromLeader(x: Value): Value;
  /** Applies each peer's update in turn. Gives the value that this lane's own update found, and the last. */
  apply(step: Step, start: Value, operands: readonly Value[]): { found: Value; last: Value };
}

export const ALONE: Peers = {
  lead: (fill) => fill(),
  fromLeader: (x) => x,
  apply: (step, start, operands) => ({ found: start, last: step(start, operands) }),
};

export function findPeers(b: Builder, address: Value): Peers {
  // Only lanes in one word of a ballot are peers.
  const invocation = b.input("subgroup_invocation_id");
  const word = b.binary("shr", invocation, 5);
  const matching = b.local("peers", u32(0));
  b.loop((found) => {
    const matches = b.compare("eq", address, b.intrinsic("subgroupBroadcastFirst", [address]));
    b.set(matching, b.extract(b.intrinsic("subgroupBallot", [matches], typeOf("u32", 4)), word));
    b.if(matches, () => b.break(found));
  }, 1);
  const peers = b.get(matching);

  const firstOf = (lanes: Value): Value =>
    b.binary("or", b.binary("shl", word, 5), b.intrinsic("firstTrailingBit", [lanes]));
  const fromLane = (x: Value, lane: Value): Value =>
    fromWords(
      b,
      toWords(b, x).map((part) => (part.op === "const" ? part : b.intrinsic("subgroupShuffle", [part, lane]))),
      x.type,
    );
  const leader = firstOf(peers);

  return {
    lead: (fill) => b.if(b.compare("eq", invocation, leader), fill),
    fromLeader: (x) => fromLane(x, leader),
    apply(step, start, operands) {
      const [found, last, waiting] = [b.local("found", start), b.local("last", start), b.local("waiting", peers)];
      b.loop((done) => {
        const [lanes, old] = [b.get(waiting), b.get(last)];
        b.if(b.compare("eq", lanes, 0), () => b.break(done));
        const lane = firstOf(lanes);
        const theirs = operands.map((operand) => fromLane(operand, lane));
        b.set(found, b.select(b.compare("eq", lane, invocation), old, b.get(found)));
        b.set(last, step(old, theirs));
        b.set(waiting, b.binary("and", lanes, b.binary("sub", lanes, 1)));
      }, 1);
      return { found: b.get(found), last: b.get(last) };
    },
  };
}
