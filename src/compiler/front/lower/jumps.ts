// Lowers blocks, and with them `goto` and the labels of a `switch`.
//
// A forward jump is a `break` from a block that ends at its label, and a backward jump repeats a loop that starts
// there. A label that no such block or loop can reach, because it stands inside another statement, is *sought*: the
// jump puts the label's id in `frame.seeking` and goes to the start of that statement. Everything on the way to the
// label is skipped while `seeking` is not 0, and the label clears it. Ids rise in source order, so `seeking <= id`
// holds where a statement that ends with label `id` must be entered.

import { u32 } from "../../ir/builder.js";
import type { Label, Local, Value } from "../../ir/nodes.js";
import { addTo } from "../../maps.js";
import { indexIn } from "../flow.js";
import type { Block, Goto, JumpTarget } from "../tree.js";
import type { Frame } from "./frame.js";
import { lowerStatement } from "./statements.js";

/** Jumps that overlap more deeply than this share one loop, and all seek their labels. */
const MAX_DEPTH = 24;

/** So do more than this many in a loop that is entered in the middle anyway: nesting would only slow the driver. */
const MAX_TANGLED_JUMPS = 8;

/** From one statement of a block to another. */
interface Jump {
  readonly goto: Goto;
  readonly from: number;
  readonly to: number;
}

/** Statements from `start` up to `end`, with the jumps that belong to them. */
interface Span {
  readonly start: number;
  end: number;
  readonly jumps: Jump[];
}

/** A statement, or a span that is a block or a loop. */
interface Piece {
  readonly start: number;
  readonly end: number;
  /** The labels that jumps from the piece before may be seeking. */
  readonly arriving: readonly JumpTarget[];
  lower(sought: readonly JumpTarget[]): void;
}

const seeking = (frame: Frame): Value => frame.get(frame.seeking as Local);
export const isRunning = (frame: Frame): Value => frame.compare("eq", seeking(frame), 0);
export const seek = (frame: Frame, id: number): void => frame.set(frame.seeking as Local, u32(id));

/** Whether nothing is sought, or something no later than the last of `targets`. */
export const reaches = (frame: Frame, targets: readonly JumpTarget[]): Value =>
  frame.compare(
    "le",
    seeking(frame),
    targets.reduce((last, { id }) => Math.max(last, id), 0),
  );

/** `sought` are the labels within that may be sought on entry. */
export function lowerBlock(
  frame: Frame,
  block: Block,
  sought: readonly JumpTarget[],
  start = 0,
  end = block.statements.length,
): void {
  if (!sought.length && !block.jumps.length) {
    for (let i = start; i < end; i++) lowerStatement(frame, block.statements[i], sought);
    return;
  }
  const jumps = block.jumps.map((goto) => ({
    goto,
    from: indexIn(block, goto.site),
    to: indexIn(block, goto.target.site),
  }));
  new BlockLowering(frame, block).span({ start, end, jumps }, sought, 0);
}

/** Joins overlapping spans. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) merged.push(span);
    else {
      last.end = Math.max(last.end, span.end);
      for (const jump of span.jumps) last.jumps.push(jump);
    }
  }
  return merged;
}

/** Of spans in order, the one that holds a statement. */
function spanAt<T extends Pick<Span, "start" | "end">>(spans: readonly T[], index: number): T | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end <= index) low = middle + 1;
    else high = middle;
  }
  return spans[low]?.start <= index ? spans[low] : undefined;
}

class BlockLowering {
  constructor(
    private readonly frame: Frame,
    private readonly block: Block,
  ) {}

  span(span: Span, sought: readonly JumpTarget[], depth: number): void {
    const most = depth > MAX_DEPTH ? 0 : this.frame.irreducible ? MAX_TANGLED_JUMPS : Number.POSITIVE_INFINITY;
    if (span.jumps.length > most) this.loop(span, span.jumps, [], sought, depth);
    else this.guard(this.pieces(span, depth), sought);
  }

  private pieces({ start, end, jumps }: Span, depth: number): Piece[] {
    const { frame, block } = this;
    const backward = jumps.filter(({ from, to }) => to <= from);
    const loops = merge(backward.map((jump) => ({ start: jump.to, end: jump.from + 1, jumps: [jump] })));
    const outside = (index: number): number => spanAt(loops, index)?.start ?? index;
    const forward: Span[] = [];
    for (const jump of jumps) {
      if (jump.to <= jump.from) continue;
      const [first, last] = [outside(jump.from), outside(jump.to)];
      if (first === last) spanAt(loops, first)?.jumps.push(jump);
      else forward.push({ start: first, end: last, jumps: [jump] });
    }
    const blocks = merge(forward);
    for (const loop of loops) for (const jump of loop.jumps) spanAt(blocks, loop.start)?.jumps.push(jump);

    const pieces: Piece[] = [];
    let arriving: JumpTarget[] = [];
    for (let at = start; at < end; at = pieces[pieces.length - 1].end) {
      const ahead = spanAt(blocks, at);
      const span = ahead ?? spanAt(loops, at);
      const statement = block.statements[at];
      const goal = ahead ? ahead.end : at;
      const isOwn = ({ from, to }: Jump): boolean => (ahead ? to >= goal : to === goal && to <= from);
      const own = span?.jumps.filter(isOwn) ?? [];
      const rest = span?.jumps.filter((jump) => !isOwn(jump)) ?? [];
      const lower = (sought: readonly JumpTarget[]): void => {
        if (!span) lowerStatement(frame, statement, sought);
        else if (!ahead) this.loop(span, own, rest, sought, depth);
        else {
          frame.block(own[0].goto.target.name, (label) => {
            this.aim(own, label, goal);
            this.span({ ...span, jumps: rest }, sought, depth + 1);
          });
        }
      };
      pieces.push({ start: at, end: span?.end ?? at + 1, arriving, lower });
      arriving = ahead ? this.soughtBy(own, goal) : [];
    }
    return pieces;
  }

  private isAt({ site }: JumpTarget, index: number): boolean {
    return site?.block === this.block && site.index === index;
  }

  /** The labels that these jumps have yet to reach when they come to the statement at `goal`. */
  private soughtBy(jumps: readonly Jump[], goal: number): JumpTarget[] {
    return jumps.map(({ goto }) => goto.target).filter((target) => !this.isAt(target, goal));
  }

  private aim(jumps: readonly Jump[], label: Label, goal: number): void {
    for (const { goto } of jumps) this.frame.jumps.set(goto, { label, seeks: !this.isAt(goto.target, goal) });
  }

  /** `own` are the jumps that start the span again. */
  private loop(span: Span, own: readonly Jump[], rest: Jump[], given: readonly JumpTarget[], depth: number): void {
    const { frame } = this;
    const { irreducible } = frame;
    const sought = [...given, ...this.soughtBy(own, span.start)];
    frame.irreducible ||= sought.some((target) => !this.isAt(target, span.start));
    frame.loop((exit) =>
      frame.block(own[0].goto.target.name, (again) => {
        this.aim(own, again, span.start);
        this.span({ ...span, jumps: rest }, sought, depth + 1);
        frame.break(exit);
      }),
    );
    frame.irreducible = irreducible;
  }

  /** Lowers the pieces so that those before a sought label are skipped. */
  private guard(pieces: readonly Piece[], sought: readonly JumpTarget[]): void {
    const { frame } = this;
    const within = new Map<Piece | undefined, JumpTarget[]>();
    for (const target of new Set(sought)) {
      addTo(within, spanAt(pieces, indexIn(this.block, target.site)), target);
    }
    const last = pieces.findLastIndex((piece) => within.has(piece));
    let skipped: Piece[] = [];
    for (const [i, piece] of pieces.entries()) {
      const targets = [...(within.get(piece) ?? []), ...piece.arriving];
      if (i < last && !targets.length) {
        skipped.push(piece);
        continue;
      }
      if (skipped.length) {
        frame.if(isRunning(frame), () => {
          for (const plain of skipped) plain.lower([]);
        });
      }
      skipped = [];
      if (i < last) frame.if(reaches(frame, targets), () => piece.lower(targets));
      else piece.lower(targets);
    }
  }
}
