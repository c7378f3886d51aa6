// Declaration specifiers: the type, qualifiers, storage class and attributes that open a declaration.

import type { AddressSpace } from "../../ir/types.js";
import { suggestion } from "../diagnostics.js";
import { quoted, Rejection, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Writable } from "../tree.js";
import { C_VOID, type CType, type ImageAccess, INT, numericNamed, type Qualified } from "../types.js";
import { whyUnavailable } from "../unavailable.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes } from "./attributes.js";
import { typeOperand } from "./expressions.js";
import { hasRole, isName, KEYWORDS, type Keyword } from "./keywords.js";
import { taggedType } from "./tags.js";

export interface Specifiers {
  readonly base: Qualified;
  /** Storage classes and function specifiers, such as `static` and `kernel`. */
  readonly storage: readonly string[];
  readonly attributes: Attributes;
  /** The type is unknown and that has been reported, so what is declared with it is spoilt. */
  readonly invalid: boolean;
}

type Qualifiers = Writable<Omit<Qualified, "type">>;

const TYPEOF: Keyword = { role: "typeof", meaning: "typeof" };
const GENERIC: Keyword = { role: "space", meaning: "generic" };

/** `typeof` and `generic` are no keywords in OpenCL C 1.2, so a program may use the names. */
function keywordOf(unit: Unit, token: Token): Keyword | undefined {
  const { text } = token;
  if (text === "typeof") return unit.scope.find(text) ? undefined : TYPEOF;
  if (text !== "generic" && text !== "__generic") return KEYWORDS.get(text);
  const isBeingDeclared = token === unit.token && /^[=,;()[]$/.test(unit.peek(1).text);
  return unit.isModern && !isBeingDeclared && !unit.scope.find(text) ? GENERIC : undefined;
}

export function startsType(unit: Unit, token: Token): boolean {
  if (token.kind !== "identifier") return false;
  const keyword = keywordOf(unit, token);
  return keyword ? keyword.role !== "other" : unit.scope.find(token.text)?.kind === "typedef";
}

/** Whether the present token, which is not declared, is used as a type's name. */
export function isUnknownType(unit: Unit): boolean {
  if (!isName(unit.token)) return false;
  let distance = 1;
  while (unit.peek(distance).text === "*") distance++;
  const following = unit.peek(distance);
  if (following.kind !== "identifier" || hasRole(following, "attribute", "other")) return false;
  return (unit.scope.find(unit.token.text)?.kind ?? "invalid") === "invalid";
}

/** Reads one of `const`, `volatile`, `restrict` or an address space, if it stands here. */
export function qualifier(unit: Unit, into: Qualifiers): boolean {
  const keyword = keywordOf(unit, unit.token);
  if (keyword?.role !== "qualifier" && keyword?.role !== "space") return false;
  const { role, meaning } = keyword;
  const at = unit.next();
  if (role === "space") setSpace(into, meaning as AddressSpace, at);
  else into[meaning as "const" | "volatile" | "restrict"] = true;
  return true;
}

function setSpace(into: Qualifiers, space: AddressSpace, at: Token): void {
  if (into.space && into.space !== space) reject(at, "multiple address spaces specified for type");
  into.space = space;
}

/** The specifiers read so far. */
interface Gathered {
  readonly start: Token;
  readonly qualifiers: Qualifiers;
  readonly attributes: Attributes;
  readonly storage: string[];
  /** Such as `unsigned` and `long`. */
  readonly words: string[];
  /** A type that is not made of such words. */
  named?: Qualified;
  access?: Token;
  invalid: boolean;
}

export function specifiers(unit: Unit): Specifiers {
  const start = unit.token;
  const found: Gathered = { start, qualifiers: {}, attributes: {}, storage: [], words: [], invalid: false };
  unit.enter();
  while (continuesSpecifiers(unit, found)) specifier(unit, found);
  unit.leave();
  const { qualifiers, named, words, access } = found;
  if (!named && !words.length) {
    const { token } = unit;
    if (token === start || (token.kind !== "identifier" && token.text !== "*")) reject(token, "expected a type");
    unit.reporter.warning(token, `type specifier missing before '${token.text}', so it is 'int'`);
  }
  let type = named?.type ?? typeOfWords(words, start);
  if (access) {
    if (type.kind !== "image") reject(access, `access qualifier can only be used for an image, not ${quoted(type)}`);
    type = { ...type, access: KEYWORDS.get(access.text)?.meaning as ImageAccess };
  }
  if (named?.space) setSpace(qualifiers, named.space, start);
  const { storage, invalid } = found;
  return { base: { ...named, ...qualifiers, type }, storage, attributes: found.attributes, invalid };
}

function continuesSpecifiers(unit: Unit, { start, named, words }: Gathered): boolean {
  const { token } = unit;
  if (token.kind !== "identifier") return false;
  const keyword = keywordOf(unit, token);
  if (keyword) return keyword.role !== "other";
  if (named || words.length) return false;
  // Any other name is taken for a misspelt type, unless it is what `const n = 1` declares.
  return startsType(unit, token) || token === start || !/^[=,;()[]$/.test(unit.peek(1).text);
}

function specifier(unit: Unit, found: Gathered): void {
  if (qualifier(unit, found.qualifiers)) return;
  const { token } = unit;
  const keyword = keywordOf(unit, token);
  switch (keyword?.role) {
    case undefined:
      typedefName(unit, found);
      break;
    case "attribute":
      attributes(unit, found.attributes);
      break;
    case "storage":
      unit.next();
      found.storage.push(keyword.meaning);
      break;
    case "access":
      if (found.access) reject(token, "multiple access qualifiers");
      found.access = unit.next();
      break;
    default:
      typeKeyword(unit, keyword as Keyword, found);
  }
}

function typeKeyword(unit: Unit, { role, meaning }: Keyword, found: Gathered): void {
  const { token } = unit;
  if (found.named || (found.words.length && role !== "word")) {
    reject(token, `cannot combine '${token.text}' with the type before it`);
  }
  if (role === "tag") {
    const named = taggedType(unit);
    if (unit.peek(-1).text === "}" && anotherTypeFollows(unit)) unit.expectSemicolon(token.text);
    else found.named = named;
    return;
  }
  unit.next();
  if (role === "word") found.words.push(meaning);
  else found.named = typeOperand(unit);
}

function typedefName(unit: Unit, found: Gathered): void {
  const entity = unit.scope.find(unit.token.text);
  found.invalid = entity?.kind !== "typedef";
  if (found.invalid && entity?.kind !== "invalid") unknownType(unit, unit.token);
  found.named = entity?.kind === "typedef" ? { ...entity.named, alias: unit.token.text } : { type: INT };
  unit.next();
}

/** Whether a new declaration starts here, which shows that a `;` was forgotten. */
function anotherTypeFollows(unit: Unit): boolean {
  let distance = 0;
  while (hasRole(unit.peek(distance), "storage", "space", "qualifier")) distance++;
  const [first, second] = [unit.peek(distance), unit.peek(distance + 1)];
  if (KEYWORDS.has(first.text)) return hasRole(first, "word", "tag");
  return startsType(unit, first) && (second.text === "*" || isName(second));
}

/** Reports a name that is used as a type. Parsing goes on only after what may be a misspelling. */
function unknownType(unit: Unit, name: Token): void {
  const { text } = name;
  const unknown = `unknown type name '${text}'`;
  const tag = unit.scope.findTag(text);
  if (unit.peek(1).text === "(") reject(name, `type specifier missing before '${text}'`);
  if (tag) reject(name, `${unknown}; did you mean '${tag.kind} ${text}'?`);
  const unavailable = whyUnavailable(text, unit.isModern);
  if (unavailable) reject(name, unavailable);
  const typedefs = unit.scope.visible(({ kind }) => kind === "typedef");
  unit.report(new Rejection(name, unknown + suggestion(text, typedefs), []));
}

/** By their sorted words. `long long` and `long double` are reserved, but drivers take them, and so do we. */
const LONGER_SPELLINGS = new Map([
  ["", "int"],
  ["int short", "short"],
  ["int long", "long"],
  ["long long", "long"],
  ["int long long", "long"],
  ["double long", "double"],
]);

function typeOfWords(words: readonly string[], at: Token): CType {
  const signs = words.filter((word) => word.endsWith("signed"));
  const rest = words
    .filter((word) => !word.endsWith("signed"))
    .sort()
    .join(" ");
  const name = LONGER_SPELLINGS.get(rest) ?? rest;
  const integer = /^(char|short|int|long)$/.test(name);
  const type = name === "void" ? C_VOID : numericNamed(signs[0] === "unsigned" ? `u${name}` : name);
  if (type && signs.length <= Number(integer)) return type;
  const last = words[words.length - 1];
  const hint = /half|bool/.test(last) ? `; '${last}' is a keyword in OpenCL C` : "";
  return reject(at, `'${words.join(" ")}' is not a valid type${hint}`);
}
