// The library's own headers, for the offline tools. A page takes them from the object that they describe.

import kdTreeHeader from "../../shaders/algorithms/kd_tree.h?raw";

export const SUPPLIED_HEADERS: ReadonlyMap<string, string> = new Map([["kd_tree.h", kdTreeHeader]]);
