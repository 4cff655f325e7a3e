export { createConsole } from './create-console.js';
export type { ConsoleCommand, ConsoleOptions, ConsoleResult, GameConsole, Point, Watched } from './types.js';
