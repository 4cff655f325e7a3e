import { createRewind } from 'tickback';
import { expectRefusal } from './refusals.js';

const rewind = createRewind();
const game = rewind.track('game', {} as Record<string, unknown>);
for (const frame of [
  { hp: 3, state: 'idle', xs: [1, 2], target: null, zero: 0, gold: 1n, dead: false },
  { hp: 2, state: 'chase', xs: [1, 5], target: {} },
  { hp: 0, state: 'flee', xs: [1, NaN], zero: -0, gold: 2n ** 64n, dead: true },
]) {
  Object.assign(game, frame);
  rewind.record();
}
const find = (condition) => rewind.history.find(condition);

test.each([
  ['game.hp <= 0', 2],
  ['game.hp<3', 1],
  ['game.hp > -1', 0],
  ['game.hp > 3', undefined],
  ['game.hp === 2', 1],
  ['game.hp != 3', 1],
  ['game.hp == "3"', undefined],
  ['game.state == "chase"', 1],
  ["game.state is not 'idle'", 1],
  ['game.xs.* is NaN', 2],
  ['game.xs.* > 4', 1],
  ['game.xs.-1 - game.xs.0 == 4', 1],
  ['game.target != null', 1],
  ['game.zero is -0', 2],
  ['game.gold > 1000', 2],
  ['game.gold + 1 > 2', 2],
  ['game.gold / 2 == 0.5', 0],
  ['game.dead', 2],
  ['!game.hp', 2],
  ['not game.hp == 3', 1],
  ['game.hp == 3 and game.dead or game.hp == 2', 1],
  ['game.hp < 3 && (game.dead || game.hp == 3)', 2],
  ['1 + game.hp * 2 == 5', 1],
  ['game.missing == 1', undefined],
  ['any number became NaN', 2],
  ['NaN', 2],
  ['0 < game.hp < 3', 1],
  ['3 > game.hp >= 2 > 1', 1],
  ['2 < game.hp < 3', undefined],
  ['1 < game.xs.* < 2', undefined],
  ['2 < game.xs.* <= 5', 1],
  ['game.hp > 0 == false', 2],
  ['game.hp > 0 != game.dead', 0],
  ['game.hp > 0 == game.dead', undefined],
  ['1 < game.hp == game.xs.length', 1],
  ['(game.hp == 3) == game.dead', 1],
  ['game.gold == 18446744073709551616', 2],
  ['game.gold == 18446744073709551617', undefined],
  ['game.state == "\\x63has\\u{65}"', 1],
])('%s first holds in frame %s', (condition, frame) => {
  expect(find(condition)).toBe(frame);
});

test.each([
  ...['', 'game.hp <', 'game.hp = 1', '(game.hp', 'game.hp 3', 'game.state == "open'],
  ...['process.exit(1)', 'game.hp; throw 1', '`${game.hp}`', '(() => true)()'],
])('%j is refused, and never run', (condition) => void expectRefusal(() => find(condition), 'BAD_CONDITION'));

test.each(['(', '!', '1 + ', 'not '])('%j repeated 10,000 times is refused without a stack overflow', (text) => {
  expectRefusal(() => find(`${text.repeat(10_000)}1`), 'BAD_CONDITION', 'terms');
});

test.each(['gaem.hp <= 0', 'game.state == chase'])('%s names a root that no frame has, and says so', (condition) => {
  expectRefusal(() => find(condition), 'PATH_NOT_FOUND');
});

test.each([
  ['game.hp == game.zero == 0', /chains == and ==.*a == b and b == c/],
  ['game.hp != 1 != 2', /chains/],
  ['0 < game.hp > 3', /chains < and >/],
  ['0 < game.hp == 2', /chains/],
  ['game.state == "idle" or "flee"', /Repeat the comparison/],
  ['game.hp > 1,5', /not a comma, as in 1\.5/],
  ['(game.hp > -0,5)', /not a comma/],
  ['game.hp > 1,000', /thousands/],
  ['game.hp > 1 000', /no separators/],
  ['game.hp > 1.000.000', /no separators/],
  ['game.hp > 1_000', /no separators/],
  ['game.state == “idle”', /straight quotes/],
  ['game.state == "idle', /Close the quote/],
  ['game.hp > −1', /plain minus/],
  ['game.hp ≤ 1', /Type <=/],
  ['game.hp =< 1', /= last/],
  ['game.hp <> 1', /Write !=/],
  ['game.hp = 1', /Compare with ==/],
  ['game.dead & game.hp', /Join conditions/],
  ['game.dead AND game.hp', /lower case/],
  ['NOT game.dead', /lower case/],
  ['game.xs[i] > 1', /in quotes.*before a label/],
])('the refusal of %s names the cause', (condition, words) => {
  expectRefusal(() => find(condition), 'BAD_CONDITION', words);
});

test.each([
  ['game.iron-key', /in quotes/],
  ['game.iron key', /in quotes/],
  ['game[“hp”]', /straight quotes/],
])('the refusal of the path %s names the cause', (path, words) => {
  expectRefusal(() => rewind.history.get(path), 'BAD_PATH', words);
});
