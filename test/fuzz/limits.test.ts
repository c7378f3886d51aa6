// Source past each limit is refused with a message. limits.ts measures how quickly.

import { expect, test } from "vitest";
import { compile } from "../../src/compiler/index.js";
import { PAST_A_LIMIT } from "./excess.js";

const NAMES_A_LIMIT = /limit|more than|longer than|too large|too many errors|this device has/;

test.each(Object.keys(PAST_A_LIMIT))("%s", (name) => {
  const excess = PAST_A_LIMIT[name]();
  expect(() => compile(excess.source, excess).wgsl("k")).toThrow(
    expect.objectContaining({ code: expect.stringMatching(/^CL_/), message: expect.stringMatching(NAMES_A_LIMIT) }),
  );
});
