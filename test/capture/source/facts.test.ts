import { factsOf } from '../../../lib/capture/source/facts.js';

// From text, so that no compiler rewrites what is being read.
const read = (source) => factsOf(new Function(`return (${source})`)());

test.each([
  ['() => { a = 1; b += 2; c++; --d; e ||= 3; f >>>= 1 }', 'a b c d e f'],
  ['() => { [a, b] = [b, a] }', 'a b'],
  ['() => { ({ a, k: b, c = d, ...e } = f); [g = h] = f }', 'a b c e g'],
  ['() => ((a = this.x) == null ? void 0 : a.y) + ((b = this.x) !== null && b !== void 0 ? b : 1)', ''],
  ['() => { if ((a = f()) == null || (b = f()) === null || c) return }', 'a b'],
  ['() => { list[a] = b; it.c = 1; it?.d; ++it.e; f(g) }', ''],
  ['() => a == b || c >= d || e <= f', ''],
  ['function (a, { b = 1 }, ...c) { a = b = c = 1; d = 2 }', 'd'],
  ['a => a = 1', ''],
  ['() => { let a = f(1, 2), b, [c] = x, { d } = y; a = b = c = d = e = 1 }', 'e'],
  ['() => { for (var i = 0, n = 3; i < n; i++) total += i }', 'total'],
  ['() => { try {} catch (error) { error = 1 } }', ''],
  ['() => { if (a) { a = 1 } while (b) { b-- } }', 'a b'],
  ['() => { x.y++\n z.w }', ''],
  ['() => { let n; n++\n other }', ''],
  ['() => { /* a = 1 */ f("b = 2", `c = ${d++}`, /e=3/) // g++\n }', 'd'],
  ['class { x = 1; static y = 2; id = next++; static { once = 1 } move() { steps++ } }', 'next steps'],
  ['Math.round', ''],
])('%j assigns %j', (source, names) => {
  expect([...read(source).assigned].join(' ')).toBe(names);
});

test('only #private fields that hold values count', () => {
  const type = 'class { #a; #b = 1; static #c = []; #d() {} get #e() {} #f = () => 1; #g = (1 + 2); h = this.#a }';
  expect(read(type).privateFields).toEqual(['#a', '#b', '#c', '#g']);
});

test.each([
  ['() => { a++; --b; c += 1; it.d++; it.e += 1; x && f++; (g++, h--); for (;; i++); }', 'x'],
  ['() => { if (a-- > 0 && ++b % 2) c++ }', 'a b'],
  ['() => { if (a--) spawn(1, b++); if (!--c) d-- && end(); if ((e += 2) > 1) return }', 'a b c d e'],
  ['() => { if (it.a-- > 0) x = ++it.b; it.c++; if (it.d.e > 0) it.d.e -= 1 }', 'it.a it.b it.d.e'],
  ['() => { it.a = 1; use(it.a); if (list.length > 2) list.length-- }', ''],
])('%j reads the variables and counters %j', (source, names) => {
  const { read: variables, counters } = read(source);
  expect([...variables, ...counters.map((path) => path.join('.'))].join(' ')).toBe(names);
});
