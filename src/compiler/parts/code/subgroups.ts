// The functions of cl_khr_subgroups.

export { SUBGROUPS as expanders } from "../../builtins/subgroups.js";
