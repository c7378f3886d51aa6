// Catches the calls that JavaScript lets through and that would lose data in silence: a surplus argument, settings of
// the wrong shape, a misspelt key, and a forgotten `await`. Every entry point of the package uses it.

import { CLError } from "./errors.js";

/** The keys that an object of settings may have. */
export interface Form {
  readonly keys: readonly string[];
  /** Names that other APIs use. Each gives the key to use in its place, or else a sentence of advice. */
  readonly lookAlikes?: Readonly<Record<string, string>>;
}

const invalid = (message: string): CLError => new CLError("CL_INVALID_VALUE", message);

/** The name of a built-in's class. Outside browsers, WebGPU's objects have no tag of their own. */
const tagOf = (value: object): unknown =>
  /^GPU(Device|Adapter)?$/.exec(value.constructor?.name)?.[0] ?? Reflect.get(value, Symbol.toStringTag);

/** Names a value in a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value instanceof Promise) return "a Promise that lacks an await";
  if (ArrayBuffer.isView(value) && "length" in value) return `a ${tagOf(value)} of ${value.length}`;
  return tagOf(value) ? `a ${tagOf(value)}` : "an object";
}

/** Each of the space-separated `names` is a look-alike with this meaning. */
export const meaning = (meant: string, names: string): Record<string, string> =>
  Object.fromEntries(names.split(" ").map((name) => [name, meant]));

export function checkAwaited<T>(value: T, what: string): T {
  if (value instanceof Promise) throw invalid(`${what} is a Promise. Put await before the call that gave it.`);
  return value;
}

/** Makes a use of these members, on the promise in place of its result, say that `await` is missing. */
export function demandAwait<T>(promise: Promise<T>, call: string, members: readonly (keyof T & string)[]): Promise<T> {
  for (const member of members) {
    const get = (): never => {
      throw invalid(`${call} returns a Promise, which has no '${member}'. Put await before the call.`);
    };
    Object.defineProperty(promise, member, { get });
  }
  return promise;
}

const warned = new Set<string>();

function warnOnce(message: string): void {
  if (!warned.has(message)) console.warn(`cleat: ${message}`);
  warned.add(message);
}

/**
 * Refuses arguments past a call's last. `usage` gives the right form. Those that only spell out what the call does
 * anyway, such as an offset of 0, are listed in `harmless` and get a warning.
 */
export function checkSurplus(surplus: readonly unknown[], usage: string, harmless: readonly unknown[] = []): void {
  for (const [index, value] of surplus.entries()) {
    if (value === undefined || value === null) continue;
    if (value !== harmless[index]) throw invalid(`${describe(value)} is one argument too many. Call ${usage}.`);
    warnOnce(`surplus arguments are ignored. Call ${usage}.`);
  }
}

/** Whether one typing slip turns `a` into `b`: a letter added, dropped or changed, or two neighbours swapped. */
function isOneSlipApart(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restIsSame = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restIsSame(2, 2);
  return swapped || restIsSame(1, 1) || restIsSame(1, 0) || restIsSame(0, 1);
}

const plainSpelling = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");
/** Shorter words are often one letter apart by chance. */
const LEAST_MISSPELT = 4;

/** The key that the caller probably meant, or advice. */
function meaningOf(key: string, { keys, lookAlikes = {} }: Form): string | undefined {
  const plain = plainSpelling(key);
  const lookAlike = Object.keys(lookAlikes).find((name) => plainSpelling(name) === plain);
  if (lookAlike) return lookAlikes[lookAlike];
  return keys.find((known) =>
    known.length < LEAST_MISSPELT ? known === plain : isOneSlipApart(plain, plainSpelling(known)),
  );
}

/** Refuses a promise, a list, a `Map` or the like where an object's own keys are the data. */
export function checkRecord<T>(given: T, what: string, example: string): T & object {
  checkAwaited(given, what);
  if (typeof given === "object" && given !== null && !(Symbol.iterator in given)) return given;
  throw invalid(`${what} must be an object such as ${example}, not ${describe(given)}.`);
}

/**
 * Gives the settings, or an empty object if there are none. A key that looks like a missing one is refused. Any other
 * unknown key gets one warning. `what` is such as "createScan: the settings".
 */
export function checkSettings<T extends object>(given: T | undefined | null, what: string, form: Form): T {
  if (given === undefined || given === null) return {} as T;
  const { keys } = form;
  const example = `{ ${keys.join(", ")} }`;
  checkRecord(given, what, example);
  if (tagOf(given) && tagOf(given) !== "Module") {
    // An image can stand for its own format. Any other such object is a value that belongs under a key.
    if (keys.some((key) => key in given)) return given;
    throw invalid(`${what} must be an object such as ${example}, not ${describe(given)}.`);
  }
  for (const [key, value] of Object.entries(given)) {
    if (keys.includes(key) || value === undefined) continue;
    const meant = meaningOf(key, form);
    if (meant === undefined || Reflect.get(given, meant) !== undefined) {
      warnOnce(`${what}: the key '${key}' is ignored. The keys are ${keys.join(", ")}.`);
    } else {
      throw invalid(`${what}: there is no key '${key}'. ${keys.includes(meant) ? `Use '${meant}'.` : meant}`);
    }
  }
  return given;
}
