// The model-based test at length: over 100,000 random commands, compared with plain arrays. Takes a seed.

import "../test/support/dawn.js";
import { createContext } from "../src/index.js";
import { compareWithModel } from "../test/runtime/model.js";

const SEQUENCES = 2200;

const context = await createContext();
const commands = await compareWithModel(context, SEQUENCES, Number(process.argv[2] ?? 2));
console.log(`${commands} commands agreed with the model on ${context.info.name}`);
context.release();
