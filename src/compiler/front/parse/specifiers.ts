// Declaration specifiers: the type, qualifiers, storage class and attributes that open a declaration.

import type { AddressSpace } from "../../ir/types.js";
import { suggestion } from "../diagnostics.js";
import { quoted, Rejection, reject } from "../rejection.js";
import type { Token } from "../token.js";
import type { Writable } from "../tree.js";
import { C_VOID, type CType, type ImageAccess, INT, numericNamed, type Qualified } from "../types.js";
import type { Unit } from "../unit.js";
import { type Attributes, attributes } from "./attributes.js";
import { typeOperand } from "./expressions.js";
import { KEYWORDS, type Keyword } from "./keywords.js";
import { taggedType } from "./records.js";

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
/** Types of later versions and of extensions, which deserve more than "unknown". */
const UNAVAILABLE =
  /^(atomic_\w+|pipe|queue_t|clk_event_t|ndrange_t|reserve_id_t|image2d_\w*(depth|msaa)\w*|(__)?generic)$/;

/** `typeof` is no keyword in C99, so a program may use the name. */
const keywordOf = (unit: Unit, { text }: Token): Keyword | undefined =>
  text === "typeof" && !unit.scope.find(text) ? TYPEOF : KEYWORDS.get(text);

export function startsType(unit: Unit, token: Token): boolean {
  if (token.kind !== "identifier") return false;
  const keyword = keywordOf(unit, token);
  return keyword ? keyword.role !== "other" : unit.scope.find(token.text)?.kind === "typedef";
}

/** Whether the present token, which is not declared, is used as a type's name. */
export function isUnknownType(unit: Unit): boolean {
  const { kind, text } = unit.token;
  if (kind !== "identifier" || KEYWORDS.has(text)) return false;
  let distance = 1;
  while (unit.peek(distance).text === "*") distance++;
  const { kind: following, text: word } = unit.peek(distance);
  if (following !== "identifier" || ["attribute", "other"].includes(KEYWORDS.get(word)?.role ?? "")) return false;
  return (unit.scope.find(text)?.kind ?? "invalid") === "invalid";
}

/** Reads one of `const`, `volatile`, `restrict` or an address space, if it stands here. */
export function qualifier(unit: Unit, into: Qualifiers): boolean {
  const keyword = KEYWORDS.get(unit.token.text);
  if (keyword?.role === "qualifier") into[keyword.meaning as "const" | "volatile" | "restrict"] = true;
  else if (keyword?.role === "space") setSpace(into, keyword.meaning as AddressSpace, unit.token);
  else return false;
  return !!unit.next();
}

function setSpace(into: Qualifiers, space: AddressSpace | undefined, at: Token): void {
  if (space && into.space && into.space !== space) reject(at, "multiple address spaces specified for type");
  into.space ??= space;
}

export function specifiers(unit: Unit): Specifiers {
  const start = unit.token;
  const qualifiers: Qualifiers = {};
  const found: Attributes = {};
  const storage: string[] = [];
  const words: string[] = [];
  let named: Qualified | undefined;
  let access: Token | undefined;
  let invalid = false;
  unit.enter();
  for (let { token } = unit; token.kind === "identifier"; token = unit.token) {
    const keyword = keywordOf(unit, token);
    if (qualifier(unit, qualifiers)) continue;
    if (keyword?.role === "attribute") attributes(unit, found);
    else if (keyword?.role === "storage") storage.push(unit.next() && keyword.meaning);
    else if (keyword?.role === "access") {
      if (access) reject(token, "multiple access qualifiers");
      access = unit.next();
    } else if (keyword?.role === "other" || (!keyword && (named || words.length))) break;
    else if (named || (words.length && keyword?.role !== "word")) {
      reject(token, `cannot combine '${token.text}' with the type before it`);
    } else if (keyword?.role === "word") words.push(unit.next() && keyword.meaning);
    else if (keyword?.role === "tag") {
      const type = taggedType(unit);
      if (unit.peek(-1).text === "}" && anotherTypeFollows(unit)) unit.expectSemicolon(token.text);
      else named = { type };
    } else if (keyword) named = unit.next() && typeOperand(unit);
    else {
      const entity = unit.scope.find(token.text);
      if (entity?.kind !== "typedef" && token !== start && /^[=,;()[]$/.test(unit.peek(1).text)) break;
      invalid = entity?.kind !== "typedef";
      if (invalid && entity?.kind !== "invalid") unknownType(unit, token);
      named = entity?.kind === "typedef" ? entity.named : { type: INT };
      unit.next();
    }
  }
  unit.leave();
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
  setSpace(qualifiers, named?.space, start);
  const base = {
    type,
    space: qualifiers.space,
    const: qualifiers.const || named?.const,
    volatile: qualifiers.volatile || named?.volatile,
    align: named?.align,
    sizeType: named?.sizeType,
  };
  return { base, storage, attributes: found, invalid };
}

/** Whether a new declaration starts here, which shows that a `;` was forgotten. */
function anotherTypeFollows(unit: Unit): boolean {
  let distance = 0;
  while (/^(storage|space|qualifier)$/.test(KEYWORDS.get(unit.peek(distance).text)?.role ?? "")) distance++;
  const [first, second] = [unit.peek(distance), unit.peek(distance + 1)];
  if (KEYWORDS.has(first.text)) return /^(word|tag)$/.test(KEYWORDS.get(first.text)?.role ?? "");
  return (
    startsType(unit, first) && (second.text === "*" || (second.kind === "identifier" && !KEYWORDS.has(second.text)))
  );
}

function unknownType(unit: Unit, name: Token): void {
  const { text } = name;
  const tagged = unit.scope.findTag(text);
  let remedy = suggestion(
    text,
    unit.scope.visible(({ kind }) => kind === "typedef"),
  );
  if (tagged) remedy = `; did you mean '${tagged.kind === "numeric" ? "enum" : tagged.kind} ${text}'?`;
  else if (UNAVAILABLE.test(text)) remedy = "; it is not part of OpenCL C 1.2";
  const declared =
    unit.peek(1).text === "(" ? `type specifier missing before '${text}'` : `unknown type name '${text}'${remedy}`;
  if (unit.peek(1).text === "(" || tagged || UNAVAILABLE.test(text)) reject(name, declared);
  unit.report(new Rejection(name, declared, []));
}

function typeOfWords(words: readonly string[], at: Token): CType {
  const signs = words.filter((word) => word.endsWith("signed"));
  const rest = words.filter((word) => !word.endsWith("signed")).sort();
  // `long long` and `long double` are reserved. Drivers take them, and so do we, as `long` and `double`.
  const name = rest.join(" ").replace(/^int (?=long|short)|(?<=^(int )?long|^double) long$/g, "") || "int";
  const integer = /^(char|short|int|long)$/.test(name);
  const type = name === "void" ? C_VOID : numericNamed(signs[0] === "unsigned" ? `u${name}` : name);
  if (!type || signs.length > Number(integer)) {
    const last = words[words.length - 1];
    reject(
      at,
      `'${words.join(" ")}' is not a valid type${/half|bool/.test(last) ? `; '${last}' is a keyword in OpenCL C` : ""}`,
    );
  }
  return type;
}
