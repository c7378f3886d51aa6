// The common math functions of `float`, which serve `half` too.

export const files = import.meta.glob<string>("../../../shaders/builtins/float/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
