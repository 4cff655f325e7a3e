import { adviseRewriting } from '../base/rewritten.js';
import { factsOf } from '../capture/source/facts.js';
import { page } from './page.js';
import { callbacksOf } from './state.js';
import { findVariables, mayHoldState } from './variables.js';

const MAX_LINES = 6;

/** The panel asks each time that it draws, and searching the page's code is slow, so the last answer is kept. */
export function adviser(rootNames: () => string[]): (problem: { path?: string }) => string | undefined {
  let last: { question: string; answer: string | undefined } | undefined;
  return ({ path }) => {
    const question = JSON.stringify([path, rootNames(), document.readyState, callbacksOf(page.state).length > 0]);
    if (last?.question !== question) last = { question, answer: advise(rootNames(), path) };
    return last.answer;
  };
}

/** What is probably untracked, and the lines to add. With no `path`, it speaks only if the game has no root at all. */
function advise(rootNames: readonly string[], path: string | undefined): string | undefined {
  if (path === undefined && rootNames.length > 0) return undefined;
  const isUntracked = (name: string): boolean => !rootNames.includes(name);
  const written = writtenByCallbacks().filter(isUntracked);
  const globals = findVariables().filter((variable) => isUntracked(variable.name) && mayHoldState(variable));
  const inClosures = written.filter((name) => !globals.some((variable) => variable.name === name));
  const advice: string[] = [];

  if (path === undefined) advice.push('Nothing of the game is recorded yet.');
  if (globals.length > 0) {
    globals.sort((a, b) => Number(written.includes(b.name)) - Number(written.includes(a.name)));
    const lines = globals.map(({ name, isConstant }) =>
      isConstant ? `rewind.track('${name}', ${name});` : bindLine(name),
    );
    advice.push('These globals are not recorded. Pass { globals: true } to attach, or add:', ...shortened(lines));
  }
  if (inClosures.length > 0) {
    advice.push("The game's callbacks write variables that live in a closure. Where each is declared, add:");
    advice.push(...shortened(inClosures.map(bindLine)));
  } else if (globals.length === 0) {
    advice.push('The state that is missing probably lives in a closure. Where it is declared, add a line such as:');
    advice.push(bindLine('score'));
  }
  return [...advice, adviseRewriting()].join('\n');
}

function bindLine(name: string): string {
  const parameter = name === 'value' ? 'restored' : 'value';
  return `rewind.bind('${name}', () => ${name}, (${parameter}) => (${name} = ${parameter}));`;
}

function shortened(lines: string[]): string[] {
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), `// and ${lines.length - MAX_LINES} more`] : lines;
}

/** The outer variables that the pending callbacks and the listeners assign. A name of one letter is a minifier's. */
function writtenByCallbacks(): string[] {
  const names = callbacksOf(page.state).flatMap((callback) => [...factsOf(callback).assigned]);
  return [...new Set(names)].filter((name) => name.length > 1);
}
