// The package's main file does not load in Node. Its module build does, but has no types of its own.

declare module "wgsl_reflect/wgsl_reflect.module.js" {
  export * from "wgsl_reflect";
}
