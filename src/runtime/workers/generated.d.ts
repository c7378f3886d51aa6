// Each worker's whole script, which scripts/build/workers.ts makes for the package. Elsewhere there is none.

declare module "virtual:worker-text/*" {
  const text: string | undefined;
  export default text;
}
