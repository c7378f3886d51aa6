// The other math functions of `double`. They build on the exact ones.

export const files = import.meta.glob<string>("../../../shaders/builtins/double/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
