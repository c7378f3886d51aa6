// Starts a worker in whichever way the host and the app's bundler allow.

import { nodeThreads, type Reply, type Request } from "./messages.js";

/** One worker's code, in two forms. */
export interface WorkerScript {
  /** Starts it from its own file. Vite and webpack bundle that file, and a content security policy allows it. */
  fromFile(): Worker;
  /** All of it as text, which only the built package has. It serves where the file is missing or on another origin. */
  text(): Promise<{ default: string | undefined }>;
}

export interface Thread {
  post(request: Request): void;
  /** Whether it keeps a Node process alive. */
  hold(held: boolean): void;
  stop(): void;
}

export interface Listener {
  replied(reply: Reply): void;
  failed(cause: unknown): void;
}

/** Gives nothing if it does not apply here. The thread may still fail before it is ready. */
type Way = (script: WorkerScript, listener: Listener) => Promise<Thread | undefined>;

function webThread(worker: Worker, listener: Listener): Thread {
  worker.onmessage = ({ data }) => listener.replied(data);
  worker.onerror = (event) => {
    event.preventDefault();
    listener.failed(event.message ?? "its script did not load");
  };
  return { post: (request) => worker.postMessage(request), hold() {}, stop: () => worker.terminate() };
}

const inNode: Way = async (script, listener) => {
  const threads = nodeThreads();
  const text = threads && (await script.text()).default;
  if (!text) return undefined;
  const worker = new threads.Worker(text, { eval: true, execArgv: [] });
  worker.on("message", (reply) => listener.replied(reply)).on("error", (cause) => listener.failed(cause));
  return {
    post: (request) => worker.postMessage(request),
    hold: (held) => void (held ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
};

const fromFile: Way = async (script, listener) => globalThis.Worker && webThread(script.fromFile(), listener);

const fromText: Way = async (script, listener) => {
  const text = globalThis.Worker && (await script.text()).default;
  if (!text) return undefined;
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.addEventListener("message", () => URL.revokeObjectURL(url), { once: true });
  return webThread(worker, listener);
};

/** Resolves once the thread is ready, and from then on passes what it says to `listener`. */
async function tryWay(
  way: Way,
  script: WorkerScript,
  listener: Listener,
  onLaunch: () => void,
): Promise<Thread | undefined> {
  let present: Listener;
  const ready = new Promise<unknown>((resolve) => {
    present = { replied: () => resolve(undefined), failed: (cause) => resolve(cause) };
  });
  const thread = await way(script, {
    replied: (reply) => present.replied(reply),
    failed: (cause) => present.failed(cause),
  });
  if (thread) onLaunch();
  const failure = thread && (await ready);
  present = listener;
  if (!failure) return thread;
  thread.stop();
  throw failure;
}

/** Gives nothing if there can be no worker. It calls `onLaunch` when one exists, before that is ready. */
export async function startThread(
  script: WorkerScript,
  listener: Listener,
  onLaunch: () => void,
): Promise<Thread | undefined> {
  const failures: unknown[] = [];
  for (const way of [inNode, fromFile, fromText]) {
    const thread = await tryWay(way, script, listener, onLaunch).catch((cause) => void failures.push(cause));
    if (thread) return thread;
  }
  if (failures.length > 0) {
    console.warn(
      `cleat: no worker would start (${failures.join("; ")}), so compiling will hold up this thread. Serve ` +
        "cleat's worker files beside the bundle, or allow blob: in the worker-src of the content security policy.",
    );
  }
  return undefined;
}
