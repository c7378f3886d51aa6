// Writes shaders/builtins/FOLDER/coefficients.cl from each fits/FOLDER.ts. Run `npm run coefficients`.

import { writeFileSync } from "node:fs";

const modules = import.meta.glob<{ definitions: readonly string[] }>("./fits/*.ts", { eager: true });

for (const [path, { definitions }] of Object.entries(modules)) {
  const folder = path.slice("./fits/".length, -".ts".length);
  const heading = `// Constants and polynomials, written by \`npm run coefficients\` from scripts/coefficients/${path.slice(2)}.`;
  writeFileSync(`shaders/builtins/${folder}/coefficients.cl`, `${[heading, ...definitions].join("\n\n")}\n`);
}
