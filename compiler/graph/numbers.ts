// Arithmetic on doubles that the reader and the checks share.

/** The next number that a double can hold. */
export function beside(number: number, direction: 1 | -1): number {
  if (number === 0) return direction * Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(number).buffer);
  bits[0]! += BigInt(direction * Math.sign(number));
  return new Float64Array(bits.buffer)[0]!;
}
