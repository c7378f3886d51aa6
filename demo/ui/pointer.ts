// A position on a canvas, moved by mouse, touch or keyboard.

export interface Pointer {
  /** From 0 at the top left to 1 at the bottom right. */
  readonly x: number;
  readonly y: number;
  /** A button, a finger, Space or Enter is down. */
  readonly pressed: boolean;
}

const ARROWS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const KEY_STEP = 0.02;

const clamp = (value: number): number => Math.min(1, Math.max(0, value));

export function followPointer(
  canvas: HTMLCanvasElement,
  start: Pointer,
  onChange: (pointer: Pointer, byKeyboard: boolean) => void,
): void {
  let { x, y } = start;
  function moved(event: PointerEvent): void {
    const box = canvas.getBoundingClientRect();
    [x, y] = [clamp((event.clientX - box.left) / box.width), clamp((event.clientY - box.top) / box.height)];
    onChange({ x, y, pressed: event.buttons === 1 }, false);
  }
  canvas.addEventListener("pointerdown", moved);
  canvas.addEventListener("pointermove", moved);
  canvas.addEventListener("keydown", (event) => {
    const pressed = event.key === " " || event.key === "Enter";
    if (!pressed && !(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    [x, y] = [clamp(x + right * KEY_STEP), clamp(y + down * KEY_STEP)];
    onChange({ x, y, pressed: pressed || event.shiftKey }, true);
  });
}
