// Random programs that are dense in what the transform touches: scopes, closures, classes, waits and missing semicolons.
import { randomAt } from '../../lib/base/random.js';

/** Few, so that they shadow each other. The transform's own functions use `v`, `w` and `o`. */
const LEXICAL = ['a', 'b', 'v', 'w', 'o'];
const HOISTED = ['p', 'q'];
const FUNCTIONS = ['f', 'g'];

/** `step` runs the closures that the program has kept. `fuel` makes every program end. */
const PRELUDE = `
let fuel = 300, turn = 0;
const kept = [], things = [{}, [], Object.freeze({})], table = new WeakMap();
let a = 1, b = 2, v = 3, w = 4, o = 5;
var p = 6, q = 7;
function f() { return a++; }
function g() { return b--; }
function keep(code) { kept[turn++ % 10] = code; return log(code); }
function run(code) {
  if (typeof code !== 'function') return code;
  const result = code(turn);
  return result?.next ? [result.next().value, result.next(2).value, keep(() => result.next(3).done)][0] : result;
}
function step() {
  for (const code of [...kept]) try { fuel = 25; log(run(code)); } catch (error) { log(error); }
}
`;

interface Place {
  depth: number;
  /** What the block has declared so far. */
  declared: Set<string>;
  isStrict: boolean;
  inFunction?: boolean;
  inLoop?: boolean;
  hasArguments?: boolean;
  hasPrivates?: boolean;
  wait?: 'await' | 'yield';
}

/**
 * The body of a function that takes `log` and returns `step`.
 * With `isRestorable`, it has nothing that a restore cannot put back: no wait, `eval` or `with`.
 */
export function generate(seed: number, isRestorable = false): string {
  let draws = 0;
  const chance = (odds: number): boolean => randomAt(seed, draws++) < odds;
  const pick = <T>(list: readonly T[]): T => list[Math.floor(randomAt(seed, draws++) * list.length)];
  const choose = (...makers: (false | undefined | (() => string))[]): string => pick(makers.filter((make) => !!make))();
  const deeper = (at: Place, more: Partial<Place> = {}): Place => ({ ...at, depth: at.depth - 1, ...more });
  const name = (): string => pick([...LEXICAL, ...HOISTED]);
  const end = (): string => pick([';', ';', ';\n', '\n']);

  function target(at: Place): string {
    return at.hasPrivates && chance(0.4) ? pick(['this.#x', 'this.#y', 'C.#s', 'C.total']) : name();
  }

  function value(at: Place): string {
    if (at.depth <= 0)
      return choose(
        () => target(at),
        name,
        () => `${pick([0, 1, 2, 7])}`,
        () => `${target(at)}++`,
      );
    const inner = (): string => value(deeper(at));
    const code = (): string => closure(deeper(at));
    return choose(
      () => `${target(at)} ${pick(['=', '-=', '^=', '||=', '&&=', '??='])} ${chance(0.3) ? code() : inner()}`,
      () => `(${inner()}) - (${inner()})`,
      () => `(${inner()}, ${inner()})`,
      () => `(${inner()}) ? ${inner()} : ${inner()}`,
      () => `log(([${target(at)}, ${target(at)} = ${code()}] = [${inner()}])[0])`,
      () => `log(({ ${name()} = ${code()}, k: ${target(at)} } = { k: ${inner()} }).k)`,
      () => `log(${inner()})`,
      () => `keep(${code()})`,
      () => `keep(${code()})`,
      () => `run(${chance(0.5) ? name() : code()})`,
      () => `${pick(FUNCTIONS)}(${inner()})`,
      () => `(${code()})${pick(['', '.call'])}(things[0])`,
      () => `keep((${code()})${pick(['.', '?.'])}bind({ n: 0 }, ${inner()}))`,
      () => `[1, 2].map(${code()}).length`,
      () => `keep(things[${pick([0, 1])}].job = ${code()})`,
      () => `keep(${literal(deeper(at))}.m)`,
      () => `keep(((it) => () => (it.z = log(it.z), it.m()))(${literal(deeper(at))}))`,
      () => `keep(((it) => () => it.m())(new (${type(deeper(at))})(${inner()})))`,
      () => `table.set(things[${pick([0, 1, 2])}], ${inner()}).get(things[turn % 3])`,
      () => `table.delete(things[turn % 3])`,
      () => `keep(((own) => () => own.set(things, log(own.get(things) ?? 0) - 1).has(kept))(new WeakMap))`,
      () => `log(typeof this?.n === 'number' && this.n++)`,
      at.hasArguments && (() => `log(arguments[0]--)`),
      at.hasPrivates && (() => `log(#x in things[0] || #y in this)`),
      at.wait && (() => `log(${at.wait} (${inner()}))`),
      at.wait && (() => `log(${at.wait} (${inner()}))`),
      at.wait === 'await' && (() => `await Promise.reject(${inner()})`),
      !isRestorable &&
        (() =>
          `Promise.${pick(['resolve', 'reject'])}(1).${pick(['then', 'catch', 'finally'])}(${code()}).then(log, log)`),
      !isRestorable && (() => `eval('${name()}++')`),
    );
  }

  function parameters(at: Place): [text: string, names: Set<string>] {
    const first = pick(LEXICAL);
    const second = pick(LEXICAL.filter((each) => each !== first));
    const inHead = { ...at, wait: undefined, depth: Math.min(at.depth, 1) };
    const text = choose(
      () => '',
      () => first,
      () => `${first}, ${second} = ${closure(deeper(inHead))}`,
    );
    return [text, new Set([first, second])];
  }

  /** A function's parameters and body. */
  function rest(outer: Place, more: Partial<Place>, arrow = ''): string {
    const at = { ...outer, inFunction: true, inLoop: false, wait: undefined, ...more };
    const [list, declared] = parameters(at);
    if (arrow && chance(0.5)) return `(${list}) => fuel-- < 0 ? 0 : (${value(at)})`;
    const isStrict = at.isStrict || (!list.includes('=') && chance(0.2));
    const inside = { ...at, declared, isStrict };
    const directive = isStrict && !at.isStrict ? `'use strict'${end()}` : '';
    return `(${list})${arrow}{${directive}if (fuel-- < 0) return 0;${statements(inside)}return(${value(inside)})}`;
  }

  function closure(at: Place): string {
    const own = { hasArguments: true, hasPrivates: false };
    return choose(
      () => rest(at, {}, '=>'),
      () => rest(at, {}, '=>'),
      () => `function ${pick(['', '', ...FUNCTIONS])}${rest(at, own)}`,
      !isRestorable && (() => `async ${rest(at, { wait: 'await' }, '=>')}`),
      !isRestorable && (() => `function*${rest(at, { ...own, wait: 'yield' })}`),
    );
  }

  function literal(at: Place): string {
    const method = choose(
      () => `m${rest(at, { hasArguments: true, hasPrivates: false })}`,
      () => `m: ${closure(at)}`,
      () => `['m']: ${closure(at)}`,
    );
    return `({ n: 0, ${method}, ${pick(['', `get z() { return ${name()}++ }, set z(z) { ${name()} = z }`, '...things[2]'])} })`;
  }

  function type(outer: Place, declaration = false): string {
    const at = { ...outer, isStrict: true, hasPrivates: true, hasArguments: false, inLoop: false, wait: undefined };
    const hasBase = chance(0.3);
    return `class C ${hasBase ? `extends class { #x = 9; n = 0; base() { return this.#x-- } }` : ''} {
      #x = ${pick(['1', closure(at)])};#y${end()} static #s = ${name()}${end()} static total = 0${end()}
      job = ${closure(at)}${end()}
      constructor(first) { ${hasBase ? 'super();' : ''} this.#y = first; ${pick(['', 'keep(this.job)', 'Object.freeze(this)'])} }
      m${rest(at, { hasArguments: true })}
      more() { return keep(() => super.base?.()) }
    }${declaration ? `keep(((it) => () => (it.more(), it.m()))(new C(1)));` : ''}`;
  }

  function block(at: Place, more: Partial<Place> = {}, ...declared: string[]): string {
    return `{${statements(deeper(at, { declared: new Set(declared), ...more }))}}`;
  }

  function declare(at: Place, names: readonly string[], make: (name: string) => string): string {
    const chosen = pick(names);
    if (at.declared.has(chosen)) return `log(${name()})${end()}`;
    at.declared.add(chosen);
    return make(chosen);
  }

  function loop(at: Place): string {
    const each = pick(LEXICAL);
    const head = choose(
      () => `for (let ${each} = 0, i = 0; i < 2; i++, ${pick([`${each}++`, `keep(() => ${each}--)`])})`,
      () => `for (${pick(['let', 'const'])} ${each} of [1, 2])`,
      () => `for (var ${pick(HOISTED)} of [3, 4])`,
      () => `for (${name()} in { 1: 0, 2: 0 })`,
      at.wait === 'await' && (() => `for await (let ${each} of [1, 2])`),
    );
    return head + (chance(0.7) ? block(at, { inLoop: true }) : `keep(${closure(deeper(at))})${end()}`);
  }

  function statement(at: Place): string {
    const simple = [
      () => `log(${value(at)})${end()}`,
      () => `${name()} = ${value(at)}${end()}`,
      () => `${pick(['++', '--'])}${name()}${end()}`,
      () => `${name()} = ${closure(deeper(at))}${end()}`,
    ];
    if (at.depth <= 0) return choose(...simple.slice(0, 3));
    // Its first value must not read it, or most programs would end in the dead zone.
    const first = (): string => (chance(0.25) ? closure(deeper(at)) : pick(['1', '2', 'turn']));
    return choose(
      ...simple,
      () => declare(at, LEXICAL, (each) => `let ${each} = ${first()}${end()}`),
      () => declare(at, LEXICAL, (each) => `${pick(['let', 'const'])} [${each}] = [${first()}]${end()}`),
      () => `var ${pick(HOISTED)} = ${first()}${end()}`,
      () =>
        declare(
          at,
          FUNCTIONS,
          (each) => `function ${each}${rest(deeper(at), { hasArguments: true, hasPrivates: false })}`,
        ),
      () => (at.hasPrivates ? ';' : declare(at, ['C'], () => type(deeper(at), true))),
      () => `if (${value(deeper(at))}) ${block(at)} else log(${value(deeper(at))})${end()}`,
      () => loop(at),
      () => loop(at),
      () => `switch (turn % 2) { case 0: ${statements(deeper(at, { declared: new Set() }))} default: log(${name()}) }`,
      () => `try ${block(at)} catch (o) ${block(at, {}, 'o')} ${chance(0.3) ? `finally ${block(at)}` : ''}`,
      () => `try { throw 3 } catch (w) ${block(at, {}, 'w')}`,
      at.inLoop && (() => `if (turn % 2) ${pick(['continue', 'break'])}${end()}`),
      !isRestorable && !at.isStrict && (() => `with ({ ${name()}: 8 }) ${block(at)}`),
    );
  }

  function statements(at: Place): string {
    return Array.from({ length: pick(at.depth > 0 ? [1, 2, 3] : [0, 1]) }, () => statement(at)).join('');
  }

  const isStrict = chance(0.5);
  const top = (): string => `try ${block({ depth: 4, declared: new Set(), isStrict })} catch (error) { log(error); }`;
  return `${isStrict ? `'use strict';` : ''}${PRELUDE}${top()}\n${top()}\n${top()}\nreturn step;`;
}
