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

export interface PointerSettings {
  /** Where the arrow keys move from. */
  current(): Pointer;
  /** Leaves dragging with a finger to the page's scrolling, so that only a tap presses. */
  readonly scrolls?: boolean;
}

export function followPointer(
  canvas: HTMLCanvasElement,
  { current, scrolls }: PointerSettings,
  onChange: (pointer: Pointer, byKeyboard: boolean) => void,
): void {
  function moved(event: PointerEvent): void {
    const mustBeTap = scrolls && event.pointerType === "touch";
    if (mustBeTap && event.type !== "pointerup") return;
    const box = canvas.getBoundingClientRect();
    const [x, y] = [clamp((event.clientX - box.left) / box.width), clamp((event.clientY - box.top) / box.height)];
    onChange({ x, y, pressed: mustBeTap || event.buttons === 1 }, false);
  }
  canvas.style.touchAction = scrolls ? "manipulation" : "none";
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  for (const type of ["pointerdown", "pointermove", "pointerup"] as const) canvas.addEventListener(type, moved);
  canvas.addEventListener("keydown", (event) => {
    const pressed = event.key === " " || event.key === "Enter";
    if (!pressed && !(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key] ?? [0, 0];
    const { x, y } = current();
    onChange(
      { x: clamp(x + right * KEY_STEP), y: clamp(y + down * KEY_STEP), pressed: pressed || event.shiftKey },
      true,
    );
  });
  canvas.addEventListener("keyup", (event) => {
    if (current().pressed && !event.shiftKey) onChange({ ...current(), pressed: false }, false);
  });
}
