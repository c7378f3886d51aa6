// The less common math functions of `float`. They build on the common ones.

export const files = import.meta.glob<string>("../../../shaders/builtins/rare-float/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
