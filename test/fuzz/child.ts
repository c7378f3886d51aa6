// A child process that answers one line of JSON with another. It is replaced when it crashes or hangs.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** A driver's process leaks memory with each program, so it is replaced after this many requests. */
const MOST_REQUESTS = 300;

export class Child<Request, Reply> {
  private running: { process: ChildProcess; lines: AsyncIterator<string>; requests: number } | undefined;

  constructor(
    private readonly command: readonly string[],
    private readonly seconds: number,
    private readonly env: Record<string, string> = {},
  ) {}

  async ask(request: Request): Promise<Reply | { error: string }> {
    this.running ??= this.start();
    const { process, lines } = this.running;
    this.running.requests++;
    let error = "the process crashed";
    const timer = setTimeout(() => {
      error = "the process hung";
      process.kill("SIGKILL");
    }, 1000 * this.seconds);
    process.stdin?.write(`${JSON.stringify(request)}\n`);
    let line = await lines.next();
    // Drivers print messages of their own.
    while (!line.done && !line.value.startsWith("{")) line = await lines.next();
    clearTimeout(timer);
    if (!line.done) return JSON.parse(line.value);
    this.stop();
    return { error };
  }

  renewIfWorn(): void {
    if (this.running && this.running.requests >= MOST_REQUESTS) this.stop();
  }

  stop(): void {
    this.running?.process.kill("SIGKILL");
    this.running = undefined;
  }

  private start(): NonNullable<typeof this.running> {
    const [program, ...args] = this.command;
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], env: { ...process.env, ...this.env } });
    // A write to a child that has died shows as the end of its output.
    child.stdin.on("error", () => {});
    return { process: child, lines: createInterface(child.stdout)[Symbol.asyncIterator](), requests: 0 };
  }
}

/** The child's side. */
export async function serve<Request>(answer: (request: Request) => unknown): Promise<void> {
  for await (const line of createInterface(process.stdin)) console.log(JSON.stringify(await answer(JSON.parse(line))));
}
