// Generates the function that the linker gives C for each entry point.

import { ENTRY_POINTS, type EntryPoint } from "../entry-points.js";
import { startName } from "./protocol.js";
import { define } from "./symbols.js";

declare const PTHREADS: boolean;
declare const WASM_BIGINT: boolean;

declare function addFunction(call: unknown, signature: string): number;
declare const _clGetKernelSubGroupInfoKHR: unknown;

/** No flag has a bit in the high word. One there becomes a bit that no call knows, unless all are set, as in "all". */
const flags = (low: number, high: number): number => (high === 0 || (high & low) === -1 ? low >>> 0 : 0x8000_0000);

const extensionFunction = (isOffered: number): number =>
  isOffered && addFunction(_clGetKernelSubGroupInfoKHR, "iiiiiiiii");

/** The names under which JavaScript receives a C parameter, and the code that makes one unsigned number of them. */
function parameter(type: string, index: number): { names: string[]; value: string } {
  const name = `a${index}`;
  if (type === "i") return { names: [name], value: `${name} >>> 0` };
  if (!WASM_BIGINT) return { names: [name, `${name}High`], value: `cleatFlags(${name}, ${name}High)` };
  return { names: [name], value: `cleatFlags(Number(BigInt.asIntN(32, ${name})), Number(${name} >> BigInt(32)))` };
}

function defineBinding(name: string, { parameters, returns, waits }: EntryPoint, index: number): void {
  const received = [...parameters].map(parameter);
  const args = received.map(({ value }) => value).join(", ");
  const deps = ["$cleat", "$cleatFlags"];
  const through = (helper: string, code: string): string => {
    deps.push(`$${helper}`);
    return `${helper}(${code})`;
  };
  let call = `cleat.layer.calls.${name}(${args})`;
  if (waits) call = through("cleatResultOrPending", call);
  if (PTHREADS) call = `ENVIRONMENT_IS_PTHREAD ? ${through("cleatCallFromThread", `${index}, [${args}]`)} : ${call}`;
  if (returns === "function") call = through("cleatExtensionFunction", call);
  const binding = new Function(...received.flatMap(({ names }) => names), `return ${call};`);
  define(waits ? startName(name) : name, binding, { deps, sig: `${returns === "nothing" ? "v" : "i"}${parameters}` });
}

export function defineBindings(): void {
  define("$cleatFlags", flags);
  define("$cleatExtensionFunction", extensionFunction, { deps: ["$addFunction", "clGetKernelSubGroupInfoKHR"] });
  for (const [index, [name, entryPoint]] of Object.entries(ENTRY_POINTS).entries()) {
    defineBinding(name, entryPoint, index);
  }
}
