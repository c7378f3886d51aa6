// Lets a long job on the main thread give way to the page's other work.

const SLICE_MS = 10;

let sliceStart = 0;

/** Waits for a later task, unless the last such wait ended only just now. */
export async function giveWay(): Promise<void> {
  if (performance.now() - sliceStart < SLICE_MS) return;
  await nextTask();
  sliceStart = performance.now();
}

/** A timer would be held back for a second or more in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
