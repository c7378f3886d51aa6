// The functions of sub-groups, and the collectives of work-groups.

export { SUBGROUPS as expanders } from "../../builtins/subgroups.js";
export { lowerCollectives } from "../../passes/groups/collectives.js";
