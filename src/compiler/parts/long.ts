// Division of 64-bit integers, and their conversions to and from floating point.

export const files = import.meta.glob<string>("../../../shaders/builtins/long/*.cl", {
  query: "?raw",
  import: "default",
  eager: true,
});
