// Program-scope and static variables. The native drivers lack them, and are given a part of a buffer in their place.

import { times } from "../random.js";
import { expression } from "./expressions.js";
import type { KernelParameters } from "./parameters.js";
import { type Place, type Scope, variable } from "./scope.js";
import { code, type Part, sealed } from "./tree.js";
import { type ArrayType, alignOf, arrayOf } from "./types.js";

export interface Lasting {
  /** This work-item's own elements. */
  readonly place: Place<ArrayType>;
  /** Declares them and gives them values, since a program may be launched more than once. */
  readonly setUp: Part;
}

export function lastingArray(scope: Scope, params: KernelParameters, items: number): Lasting {
  const { unit, random } = scope;
  const [element, share, standIn] = [unit.numeric(), random.between(1, 4), unit.name("s")];
  const length = share * items;
  params.addBuffer(standIn, { element, length, space: "global", writable: true }, alignOf(element));
  params.checked.splice(params.checked.indexOf(standIn), 1);
  const name = `${standIn}_all${unit.suffix}`;
  const declaration = `${element.name} ${name}[${length}];`;
  const isStatic = random.chance(0.4);
  const later = (text: string): string => `\n#ifdef __CLEAT__\n${text}\n#endif\n`;
  if (!isStatic) unit.define(standIn, () => later(`global ${declaration}`));
  const text = `(${standIn} + gid * ${share})`;
  const values = times(share, (i) => code`${text}[${i}] = ${expression(scope, element, 1)};\n`);
  return {
    place: { ...variable(text, arrayOf(element, share), 0), space: "global" },
    setUp: sealed([later(`${isStatic ? `static ${declaration} ` : ""}${standIn} = ${name};`), values]),
  };
}
