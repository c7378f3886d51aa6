// A project as the part of an address after `#playground?`. Data files are too large to travel in it.

import { type BufferSetup, type Project, type Setup, type StepSetup, toProject } from "./project.js";

export function toQuery({ source, headers, options, checkBounds, setups }: Project): string {
  const settings = JSON.stringify({ headers, options, checkBounds, setups: setups.slice(0, 1) }, (_, value) =>
    value === "" ? undefined : value,
  );
  return String(new URLSearchParams({ source, settings }));
}

const FILLS: ReadonlyMap<string, string> = new Map([
  ["index", "i"],
  ["random", "2 * random() - 1"],
  ["wave", "sin(4 * M_PI_F * i / n)"],
]);

/** A link may instead describe a single launch, with keys such as `global`, `factor.value` and `x.length`. */
function singleLaunch(query: URLSearchParams): Setup {
  const text = (key: string): string | undefined => query.get(key) ?? undefined;
  const [, firstKernel = ""] = /kernel\b[^;{]*?void\s+(\w+)/.exec(text("source") ?? "") ?? [];
  const step: StepSetup = { kernel: text("kernel") ?? firstKernel, global: text("global"), local: text("local") };
  const buffers: BufferSetup[] = [];
  for (const name of new Set([...query.keys()].flatMap((key) => /^\w+(?=\.)/.exec(key) ?? []))) {
    const [filter, bytes] = [text(`${name}.filter`), text(`${name}.bytes`)];
    step[`arg ${name}`] =
      text(`${name}.value`) ?? (filter && `${filter}, CLAMP_TO_EDGE`) ?? (bytes && `${bytes} bytes`);
    const size = text(`${name}.length`) ?? text(`${name}.size`)?.replace(",", " x");
    buffers.push({ name, size, type: text(`${name}.type`), contents: FILLS.get(text(`${name}.fill`) ?? "") });
  }
  return { steps: [step], buffers, shownBuffer: text("output"), shownAs: text("display") };
}

/** `damaged` says that only the source could be read, as happens when a long link is cut short. */
export function fromQuery(text: string): { project: Project; damaged: boolean } {
  const query = new URLSearchParams(text);
  const known = { title: "From a link", source: query.get("source") };
  const json = query.get("settings");
  try {
    const settings = json ? JSON.parse(json) : { options: query.get("options"), setups: [singleLaunch(query)] };
    return { project: toProject({ ...settings, ...known }), damaged: false };
  } catch {
    return { project: toProject(known), damaged: true };
  }
}
