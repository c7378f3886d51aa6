// Binary floating point with 256 bits and an unbounded exponent. It has no infinity, NaN or signed zero.

export const PRECISION = 256;

/** Numbers are taken exactly, so write `real(1).div(10)` where a tenth is meant. */
export type Operand = Real | number | bigint;

function bitLength(value: bigint): number {
  const digits = (value < 0n ? -value : value).toString(16);
  return digits.length * 4 + 28 - Math.clz32(Number.parseInt(digits[0], 16));
}

/** The value `mantissa * 2^exponent`. The mantissa is zero or has `PRECISION` bits; operations truncate. */
export class Real {
  readonly mantissa: bigint;
  readonly exponent: number;

  constructor(mantissa: bigint, exponent: number) {
    const excess = bitLength(mantissa) - PRECISION;
    this.mantissa = mantissa < 0n ? -(-mantissa >> BigInt(excess)) : mantissa >> BigInt(excess);
    this.exponent = mantissa ? exponent + excess : 0;
  }

  get sign(): number {
    return Math.sign(Number(this.mantissa));
  }

  /** floor(log2 |x|), and minus infinity for zero. */
  get magnitude(): number {
    return this.mantissa ? this.exponent + PRECISION - 1 : Number.NEGATIVE_INFINITY;
  }

  add(operand: Operand): Real {
    const other = real(operand);
    const [large, small] = this.magnitude < other.magnitude ? [other, this] : [this, other];
    const gap = large.exponent - small.exponent;
    if (!small.mantissa || gap > PRECISION + 2) return large;
    return new Real((large.mantissa << BigInt(gap)) + small.mantissa, small.exponent);
  }

  sub(operand: Operand): Real {
    return this.add(real(operand).neg());
  }

  mul(operand: Operand): Real {
    const other = real(operand);
    return new Real(this.mantissa * other.mantissa, this.exponent + other.exponent);
  }

  div(operand: Operand): Real {
    const other = real(operand);
    return new Real((this.mantissa << BigInt(PRECISION)) / other.mantissa, this.exponent - other.exponent - PRECISION);
  }

  neg(): Real {
    return new Real(-this.mantissa, this.exponent);
  }

  abs(): Real {
    return this.mantissa < 0n ? this.neg() : this;
  }

  /** Times 2^power. */
  scale(power: number): Real {
    return new Real(this.mantissa, this.exponent + power);
  }

  lessThan(operand: Operand): boolean {
    return this.sub(operand).mantissa < 0n;
  }

  floor(): bigint {
    return this.mantissa << BigInt(this.exponent);
  }

  /** The nearest integer, with ties to even. */
  round(): bigint {
    if (this.exponent >= 0) return this.floor();
    const shifted = this.add(0.5);
    const nearest = shifted.floor();
    return nearest & 1n && !shifted.sub(nearest).mantissa ? nearest - 1n : nearest;
  }

  /** The nearest value with this many significant bits, and none below 2^leastPower. */
  roundToBits(bits: number, leastPower = Number.NEGATIVE_INFINITY): Real {
    if (!this.mantissa) return this;
    const power = Math.max(this.magnitude + 1 - bits, leastPower);
    return new Real(this.scale(-power).round(), power);
  }

  /** The nearest `double`. */
  toNumber(): number {
    const { mantissa, magnitude } = this.roundToBits(53, -1074);
    if (!mantissa) return this.sign < 0 ? -0 : 0;
    return Number(mantissa) * 2 ** (1 - PRECISION) * 2 ** (magnitude >> 1) * 2 ** (magnitude - (magnitude >> 1));
  }
}

const scratch = new DataView(new ArrayBuffer(8));

export function real(value: Operand): Real {
  if (value instanceof Real) return value;
  if (typeof value === "bigint") return new Real(value, 0);
  if (!Number.isFinite(value)) throw new RangeError(`${value} is not a real number`);
  scratch.setFloat64(0, Math.abs(value));
  const field = scratch.getUint16(0) >> 4;
  const mantissa = BigInt.asUintN(52, scratch.getBigUint64(0)) | (field ? 1n << 52n : 0n);
  return new Real(value < 0 ? -mantissa : mantissa, Math.max(field, 1) - 1075);
}
