// The pacer against an imaginary GPU, on a fake clock.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Pace, Pacer } from "../../src/runtime/engine/pacer.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const LARGE = 2 ** 20;

function imaginaryQueue() {
  const [before, after] = [[], []];
  /** The GPU's time for each submit of the latest burst. */
  let submits: number[] = [];
  let open = 0;
  let idleAt = 0;
  const batch = {
    beforeSubmit: (action) => before.push(action),
    afterSubmit: (action) => after.push(action),
    submit() {
      for (const action of before.splice(0)) action();
      submits.push(open);
      idleAt = Math.max(idleAt, performance.now()) + open;
      open = 0;
      for (const action of after.splice(0)) action();
    },
  };
  const lastBatchEnd = () => new Promise((resolve) => setTimeout(resolve, idleAt - performance.now()));
  const faults = { roundTrip: async () => {}, watch() {} };
  const pacer = new Pacer({ batch, faults, info: { software: false } }, { lastBatchEnd });

  /** Enqueues each `[pace, milliseconds]` in one go, and waits for the GPU. */
  async function burst(launches: [Pace, number][], { items = LARGE, uncertain = false, meanwhile = () => {} } = {}) {
    submits = [];
    for (const [pace, milliseconds] of launches) {
      pacer.admitLaunch(pace, items, uncertain);
      open += milliseconds;
    }
    batch.submit();
    await vi.advanceTimersByTimeAsync(0);
    meanwhile();
    await vi.runAllTimersAsync();
    return submits;
  }
  return { pacer, burst };
}

const times = <T>(count: number, launch: T): T[] => new Array(count).fill(launch);

test("one measured launch bounds the submits of a long burst, and does not shorten them needlessly", async () => {
  const { burst } = imaginaryQueue();
  const pace = new Pace();
  await burst([[pace, 30]]);
  expect(await burst(times(600, [pace, 30]))).toEqual(times(200, 90));
});

test("an unmeasured kernel starts with one launch in a submit", async () => {
  const { burst } = imaginaryQueue();
  const submits = await burst(times(1000, [new Pace(), 1]));
  expect(submits.slice(0, 16)).toEqual(times(16, 1));
  expect(Math.max(...submits)).toBeLessThanOrEqual(1000 / 16);
});

test("a quick kernel that shared a batch with a slow one gets its long batches back", async () => {
  const { burst } = imaginaryQueue();
  const [quick, slow] = [new Pace(), new Pace()];
  await burst([...times(40, [quick, 0.01]), ...times(40, [slow, 0.01])]);
  const mixed = [
    [quick, 0.01],
    [slow, 80],
  ];
  for (let round = 0; round < 2; round++) await burst(mixed);
  expect((await burst(times(500, [quick, 0.01]))).length).toBeLessThanOrEqual(5);
  expect(await burst(times(3, [slow, 80]))).toEqual([80, 80, 80]);
});

test("iterations that the GPU skips do not make a slow kernel look quick", async () => {
  const { burst } = imaginaryQueue();
  const pace = new Pace();
  const loop = [...times(20, [pace, 40]), ...times(20, [pace, 0])];
  for (let round = 0; round < 3; round++) await burst(loop, { uncertain: true });
  expect(Math.max(...(await burst(loop, { uncertain: true })))).toBeLessThanOrEqual(200);
});

test("a long launch is split once it has been seen, unless its parts would be too small", async () => {
  const { pacer, burst } = imaginaryQueue();
  const pace = new Pace();
  await burst([[pace, 802]]);
  expect(pace.slow).toBe(true);
  expect(pacer.itemsAtOnce(pace, LARGE)).toBeCloseTo(LARGE / 8);
  expect(pacer.itemsAtOnce(pace, LARGE / 8)).toBe(LARGE / 8);
});

test("time that the thread spends on other work does not count against a kernel", async () => {
  const { burst } = imaginaryQueue();
  const pace = new Pace();
  const now = performance.now.bind(performance);
  const meanwhile = () => vi.spyOn(performance, "now").mockImplementation(() => now() + 5000);
  await burst([[pace, 5]], { meanwhile });
  expect(pace.slow).toBe(false);
  expect(pace.least * LARGE).toBeLessThan(50);
});
