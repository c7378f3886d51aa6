// Arithmetic on sizes and offsets, for C layout and for WebGPU's alignment rules.

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;
