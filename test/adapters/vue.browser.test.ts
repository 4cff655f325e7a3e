import { useBrowser } from '../support/browser.js';

const browser = useBrowser();

const GAME = `
  import { createRewind } from 'tickback';
  import { trackVue } from 'tickback/adapters/vue';
  import { createApp, h, nextTick, reactive, watch } from 'vue';

  const state = reactive({ gold: 0, bag: new Map() });
  createApp(() => h('p', [state.gold, ...state.bag.keys()].join(' '))).mount('#app');
  watch(state, () => localStorage.setItem('save', state.gold));

  const rewind = createRewind();
  trackVue(rewind, 'game', state);
  const tick = rewind.loop(() => void state.bag.set('gem' + ++state.gold, {}));
  const look = () => nextTick().then(() => [document.querySelector('p').textContent, localStorage.getItem('save')]);
  Object.assign(window, { rewind, tick, look });
`;

it("redraws a component at a seek, and leaves the browser's storage as it is", async () => {
  const page = await browser.openScript(GAME, { body: '<div id="app"></div>' });
  expect(await page.evaluate('tick(), tick(), tick(), look()')).toEqual(['3 gem1 gem2 gem3', '3']);
  expect(await page.evaluate('rewind.seek(1), look()')).toEqual(['1 gem1', '3']);
  expect(await page.evaluate('rewind.replay({ to: 2 }), look()')).toEqual(['2 gem1 gem2', '3']);
  expect(await page.evaluate('rewind.seek(0), rewind.resume(), tick(), look()')).toEqual(['1 gem1', '1']);
});
