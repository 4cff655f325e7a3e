const BRAND = Symbol.for('tickback.error');

export interface ErrorDetails {
  path?: string;
  frame?: number;
  cause?: unknown;
}

/** Every error that tickback raises. The message names the cause and the remedy; `code` is for programs. */
export class TickbackError extends Error {
  readonly code: string;
  readonly path?: string;
  readonly frame?: number;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.name = 'TickbackError';
    this.code = code;
    this.path = details.path;
    this.frame = details.frame;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** A program can load both the ESM and the CommonJS build, and `instanceof` should hold across them. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

/** For faults that must not stop the game. */
export function warn(message: string): void {
  console.warn(`tickback: ${message}`);
}

/** For what the user should know, and is no fault. In Node, `console.info` would write into the program's own output. */
export function inform(message: string): void {
  const stderr = (globalThis as { process?: { stderr?: { write(text: string): void } } }).process?.stderr;
  if (stderr) stderr.write(`tickback: ${message}\n`);
  else console.info(`tickback: ${message}`);
}

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === 'string' ? message : describe(error);
}

/** What was thrown, as plain data. */
export function errorNote(error: unknown): { name: string; message: string; stack: string | undefined } {
  const { name, stack } = Object(error) as Partial<Error>;
  return {
    name: typeof name === 'string' ? name : 'Error',
    message: messageOf(error),
    stack: typeof stack === 'string' ? stack : undefined,
  };
}

/** A value in a few characters, for a message. It runs none of the value's code. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  return Object.is(value, -0) ? '-0' : String(value);
}

export function describeBytes(bytes: number): string {
  if (bytes < 10_000) return `${bytes} bytes`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
