// The math functions of `double`.

export const files = import.meta.glob<string>("../../../shaders/builtins/double/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
