// The functions of `float` and `half` that work on bits or round exactly. They build on the common ones.

export const files = import.meta.glob<string>("../../../shaders/builtins/exact-float/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
