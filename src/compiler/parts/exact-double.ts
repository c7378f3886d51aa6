// The functions of `double` whose results are exact or correctly rounded, such as `floor` and `sqrt`.

export const files = import.meta.glob<string>("../../../shaders/builtins/exact-double/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
