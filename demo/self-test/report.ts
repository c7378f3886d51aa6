// The text that a visitor pastes into a bug report.

import type { Context } from "cleat";
import { version } from "../../package.json";
import { formatTime } from "../ui/format.js";

/** A refused shader's message holds the whole shader. */
const MOST_MESSAGE_LENGTH = 600;
const SLOWEST_LISTED = 3;

export interface Outcome {
  readonly name: string;
  readonly milliseconds: number;
  readonly failure?: string;
}

export function describeDevice({ device, info }: Context): string[] {
  const { vendor, architecture, description } = device.adapterInfo;
  const sorted = (names: Iterable<string>): string => [...names].sort().join(" ") || "none";
  return [
    `GPU: ${[vendor, architecture, description].filter(Boolean).join(", ") || info.name}${info.software ? " (software)" : ""}`,
    `Features: ${sorted(device.features)}`,
    `WGSL features: ${sorted(navigator.gpu.wgslLanguageFeatures)}`,
    `Limits: ${JSON.stringify({ ...info.limits, storageBuffers: device.limits.maxStorageBuffersPerShaderStage })}`,
  ];
}

/** `progress` says where the run has got to, or why it ended early. */
export function formatReport(device: readonly string[], outcomes: readonly Outcome[], progress: string): string {
  const failures = outcomes.flatMap(({ name, failure }) =>
    failure === undefined ? [] : `FAILED ${name}: ${failure.slice(0, MOST_MESSAGE_LENGTH)}`,
  );
  const slowest = outcomes.toSorted((a, b) => b.milliseconds - a.milliseconds).slice(0, SLOWEST_LISTED);
  return [
    `cleat ${version} self-test`,
    `Browser: ${navigator.userAgent}`,
    ...device,
    "",
    `${outcomes.length - failures.length} passed, ${failures.length} failed. ${progress}`,
    ...(slowest.length > 0
      ? [`Slowest: ${slowest.map(({ name, milliseconds }) => `${name} (${formatTime(milliseconds)})`).join(", ")}`]
      : []),
    ...failures,
  ].join("\n");
}
