import { describe } from '../base/errors.js';
import { coerce, describeType, refuseEdit } from '../edit/coerce.js';

const MAX_SHIFT = 63n;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+=': (a, b) => a + b,
  '-=': (a, b) => a - b,
  '*=': (a, b) => a * b,
  '/=': (a, b) => a / b,
  '%=': (a, b) => a % b,
};
/** On bigints, so that flags above bit 31 are not cut off. */
const BITWISE: Record<string, (a: bigint, b: bigint) => bigint> = {
  '&=': (a, b) => a & b,
  '|=': (a, b) => a | b,
  '^=': (a, b) => a ^ b,
  '&^=': (a, b) => a & ~b,
  '<<=': (a, b) => a << b,
  '>>=': (a, b) => a >> b,
};

/** The result of `current OPERATOR given`. `wraps` is true in a typed array. */
export function modified(
  current: unknown,
  operator: string,
  given: unknown,
  path: () => string,
  wraps: boolean,
): unknown {
  const isText = typeof current === 'string' && operator === '+=';
  if (!isText && typeof current !== 'number' && typeof current !== 'bigint')
    refuseEdit(path(), `holds ${describeType(current)}, and ${operator} needs a number. Use set or toggle.`);
  const operand = coerce(given, current, path);
  if (operator in ARITHMETIC) {
    if ((operator === '/=' || operator === '%=') && Number(operand) === 0)
      refuseEdit(path(), 'cannot be divided by zero. Set it to Infinity or NaN if you mean that.');
    return ARITHMETIC[operator](current as number, operand as number);
  }
  const [a, b] = [current, operand].map((each) =>
    typeof each === 'bigint' || Number.isSafeInteger(each)
      ? BigInt(each as number)
      : refuseEdit(path(), `${operator} needs whole numbers, and ${describe(each)} is not one.`),
  );
  if (/<<|>>/.test(operator) && (b < 0n || b > MAX_SHIFT))
    refuseEdit(path(), `can be shifted by 0 to ${MAX_SHIFT} bits.`);
  const result = BITWISE[operator](a, b);
  if (typeof current === 'bigint' || Number.isSafeInteger(Number(result))) return result;
  return wraps
    ? BigInt.asIntN(32, result)
    : refuseEdit(path(), `would be ${result}, which a number cannot hold exactly.`);
}
