export { createConsole } from './create-console.js';
export type { ConsoleCommand, ConsoleOptions, ConsoleResult, GameConsole } from './types.js';
