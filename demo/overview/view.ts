// The first page: runs the three workloads once each, and checks them against the CPU.

import type { Context } from "cleat";
import { createReduction } from "cleat/algorithms";
import { Decomposer } from "../decompose/decomposer.js";
import { meter, openViewContext } from "../gpu.js";
import { Cloud, WORLD } from "../kd-tree/cloud.js";
import { seeded } from "../random.js";
import { createEditor, READ_ONLY, setText } from "../ui/code.js";
import { find, show, showVerdict, type Verdict, whenShown } from "../ui/dom.js";
import { formatBytes, formatTime } from "../ui/format.js";
import snippet from "./snippet.txt?raw";

export { default as markup } from "./view.html?raw";

/** Does the work, and returns its check. */
type Workload = (context: Context) => Promise<() => Verdict | Promise<Verdict>>;

const WORKLOADS: Record<string, Workload> = {
  async decompose(context) {
    const decomposer = await Decomposer.create(context);
    for (let step = 0; step < 1000; step++) decomposer.step(step / 60);
    return () => decomposer.verify();
  },

  async sum(context) {
    const values = Float32Array.from({ length: 1_000_000 }, seeded(1618));
    const total = context.createBuffer(Float32Array, 1);
    const sum = await createReduction(context, { type: "float", op: "sum" });
    sum.enqueue(context.createBuffer(values), total);
    const [got] = await context.queue.readBuffer(total);
    return () => {
      const wanted = values.reduce((a, b) => a + b);
      return { matches: Math.abs(got / wanted - 1) < 1e-5, detail: `${got.toFixed(1)} and ${wanted.toFixed(1)}` };
    };
  },

  async search(context) {
    const cloud = await Cloud.create(context);
    const random = seeded(1414);
    const queries = Float32Array.from({ length: 2 * 64 }, (_, i) => random() * WORLD[i % 2]);
    const found = cloud.tree.nearest(context.createBuffer(queries), 8);
    return () => cloud.verify(queries, found);
  },
};

export async function start(root: HTMLElement): Promise<void> {
  setText(createEditor(find(root, "[data-snippet]"), "typescript", "Example", READ_ONLY), snippet.trimEnd());
  const { content } = find<HTMLTemplateElement>(root, "template");
  for (const card of root.querySelectorAll("article")) card.append(content.cloneNode(true));
  const context = await openViewContext(root);
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    await whenShown(root);
    const card = find(root, `[data-workload=${name}]`);
    showVerdict(card);
    const traffic = meter(context);
    const verify = await workload(context);
    await context.queue.finish();
    const { uploaded, downloaded, milliseconds } = traffic();
    show(card, {
      uploaded: formatBytes(uploaded),
      downloaded: formatBytes(downloaded),
      time: formatTime(milliseconds),
    });
    showVerdict(card, await verify());
  }
  context.release();
}
