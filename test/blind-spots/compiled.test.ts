import { createRewind, tracked } from 'tickback';
import ts from 'typescript';

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));
afterEach(() => jest.restoreAllMocks());

/** What a replay cannot check of a class `Unit` that has been compiled for an older target. */
function uncheckedIn(source) {
  const { outputText } = ts.transpileModule(source, { compilerOptions: { target: ts.ScriptTarget.ES2019 } });
  const rewind = createRewind();
  const unit = rewind.track('unit', new Function('tracked', `${outputText}; return new Unit();`)(tracked));
  rewind.loop(() => unit.step())();
  return rewind.replay().unchecked;
}

test('a #private field that only an arrow field uses is told of', () => {
  expect(uncheckedIn('class Unit { #hp = 3; step = () => this.#hp--; }')).toMatchObject([
    { cause: 'private', message: expect.stringContaining('Unit.#hp') },
  ]);
});

test.each([
  'class Unit { @tracked accessor hp = 3; step() { this.hp--; } }',
  'class Unit { gun = { ammo: 3 }; ammo = this.gun?.ammo ?? 0; step() { this.ammo--; } }',
])('%s is plain state', (source) => expect(uncheckedIn(source)).toBeUndefined());

test.each([
  ['class{constructor(){l(this,i,0)}step(){o(this,i)._++}}', 'private'],
  ['class{constructor(){i.set(this,0)}step(){o(this,i,"f")}}', 'private'],
  ['class{constructor(){l(this,i),this.x=0}step(){this.x++,o(this,i,l).call(this)}}', undefined],
  ['class{constructor(){this.x=0}step(){this.x++,o(this,i)}}', undefined],
])('minified, %s hides: %s', (source, cause) => {
  const stand = 'const i=new WeakMap(),l=()=>{},o=()=>Object.assign(()=>{},{_:0});';
  const rewind = createRewind();
  const unit = rewind.track('unit', new Function(`${stand}return new ${source}`)());
  rewind.loop(() => unit.step())();
  expect(rewind.replay().unchecked?.[0].cause).toBe(cause);
});
