// Runs code that depends on the order of the event loop in a bare page and in an attached one, and compares the results.
import { bundleGlobal } from '../../scripts/global-bundle.js';
import { useBrowser } from '../support/browser.js';
import { dateChecks } from '../support/date-checks.js';
import { useFirefox } from '../support/firefox.js';
import { CHECKOUT } from '../support/processes.js';
import { openPage, until } from './pages.js';

const browser = useBrowser();

/** Each uses only orders that the HTML standard fixes. `log` notes a step, and the scenario ends when it resolves. */
const SCENARIOS = {
  async 'microtasks follow each timer'(log) {
    for (const name of 'abc') setTimeout(() => (log(name), queueMicrotask(() => log(`${name}+`))), 5);
    await sleep(5);
  },
  async 'microtasks follow each animation callback, however long their chain'(log) {
    for (const name of 'abc') {
      requestAnimationFrame(async () => {
        log(name);
        for (let link = 0; link < 500; link++) await null;
        log(`${name}+`);
      });
    }
    await frame();
  },
  async 'a microtask cancels the next callback'(log) {
    sleep(5).then(() => clearTimeout(timer));
    const timer = setTimeout(log, 5, 'timer');
    frame().then(() => cancelAnimationFrame(request));
    const request = requestAnimationFrame(() => log('frame'));
    await Promise.all([sleep(6), frame()]);
    log('end');
  },
  async 'an animation frame has one timestamp, and what it requests runs in the next'(log) {
    const stamps = [];
    for (let count = 0; count < 40; count++) requestAnimationFrame((stamp) => stamps.push(stamp));
    const first = await frame();
    const second = await frame();
    log([stamps.length, stamps.every((stamp) => stamp === first), second > first]);
  },
  async 'a timer that a microtask sets comes before a longer one that is set later'(log) {
    await sleep(0);
    await null;
    setTimeout(log, 2, 'short');
    setTimeout(log, 2, 'equal');
    await sleep(3);
    log('long');
  },
  async 'an interval is followed by its microtasks, which may clear it'(log) {
    let count = 0;
    const id = setInterval(() => (log(++count), Promise.resolve().then(() => count === 3 && clearTimeout(id))));
    while (count < 3) await sleep(1);
    await sleep(30);
  },
  async 'a mutation observer hears of each callback apart'(log) {
    const node = document.createElement('p');
    new MutationObserver((records) => log(records.length)).observe(node, { attributes: true });
    for (const id of 'ab') requestAnimationFrame(() => (node.id = id));
    await frame();
    for (const id of 'cd') setTimeout(() => (node.id = id));
    await sleep(0);
  },
  async 'a script that dispatches an event gets no checkpoint between the listeners'(log) {
    await frame();
    for (const name of 'ab') addEventListener('keyup', () => (log(name), queueMicrotask(() => log(`${name}+`))));
    dispatchEvent(new KeyboardEvent('keyup'));
    log('after');
    await sleep(0);
  },
  async 'an error is reported before the microtasks, and the next callback runs'(log) {
    addEventListener('error', (event) => (log(event.error.message), event.preventDefault()), { once: true });
    requestAnimationFrame(() => {
      queueMicrotask(() => log('microtask'));
      throw new Error('thrown');
    });
    await frame();
    log('next');
  },
  async 'time never runs backwards, and a timer is never early'(log) {
    const times = [];
    const note = () => (times.push(performance.now()), queueMicrotask(() => times.push(performance.now())));
    for (let count = 0; count < 10; count++) {
      requestAnimationFrame(note);
      setTimeout(note, count * 3);
    }
    const start = performance.now();
    await Promise.all([sleep(40), frame()]);
    // Browsers round the clock.
    log([times.length, times.every((time, index) => time >= (times[index - 1] ?? 0)), performance.now() - start > 39]);
  },
  async 'arguments are taken as the standard says'(log) {
    window.note = log;
    setTimeout('note("text")');
    for (const delay of [-5, NaN, '0', null, 2 ** 32, 0.9]) setTimeout(log, delay, String(delay));
    setTimeout(
      function (...args) {
        log([this === window, args]);
      },
      0,
      1,
      'b',
    );
    clearInterval(String(setTimeout(log, 0, 'cleared')));
    for (const bad of [() => requestAnimationFrame('x'), () => setTimeout(log, 1n)]) {
      try {
        bad();
      } catch ({ name }) {
        log(name);
      }
    }
    await sleep(1);
  },
  async 'the functions look like the built-in ones'(log) {
    for (const each of [
      setTimeout,
      clearInterval,
      requestAnimationFrame,
      addEventListener,
      fetch,
      localStorage.getItem,
    ])
      log([each.name, each.length, String(each)]);
  },
  async 'Date passes for Date, also through a reference taken before attach'(log) {
    await frame();
    log([checkDate(earlier), Date === earlier.Date, new Date().constructor === earlier.Date]);
  },
};

const PRELUDE = `
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const frame = () => new Promise((done) => requestAnimationFrame(done));
  const earlier = { Date, date: new Date(5000), Subclass: class extends Date {} };
  const checkDate = ${dateChecks};
  const scenarios = { ${Object.values(SCENARIOS).join(',')} };
  const game = { laps: 0, heard: [] };
  async function runAll() {
    const logs = {};
    for (const [name, scenario] of Object.entries(scenarios)) await scenario((line) => void (logs[name] ??= []).push(line));
    return logs;
  }`;
const ATTACH = 'const rewind = Tickback.attach({ game }, { panel: false })';
const BARE = { files: { 'http://localhost/tickback.global.js': { body: '' } } };

const open = (script, options?) => openPage(browser, `<script>${PRELUDE}; ${script}</script>`, options);

test.each([
  ['only the tag', ''],
  ['attach', ATTACH],
  ['attach and a loop', `(function lap() { game.laps++; requestAnimationFrame(lap); })(); ${ATTACH}`],
  ['attach and an interval', `setInterval(() => game.laps++, 10); ${ATTACH}`],
])('with %s, a page computes what it does without tickback', async (_, script) => {
  const expected = await (await open('', BARE)).evaluate('runAll()');
  expect(Object.keys(expected)).toEqual(Object.keys(SCENARIOS));
  expect(await (await open(script)).evaluate('runAll()')).toEqual(expected);
});

test("microtasks follow each listener of a player's input", async () => {
  const listeners = `var times = [];
    for (const [name, target] of Object.entries({ document, window })) {
      target.addEventListener('keydown', () => {
        game.heard.push(name);
        times.push(performance.now());
        queueMicrotask(() => {
          game.heard.push(name + '+');
          for (const end = performance.now() + 2; performance.now() < end;);
          times.push(performance.now());
        });
      });
    }`;
  const results = [];
  for (const page of [await open(listeners, BARE), await open(`${listeners}; ${ATTACH}`)]) {
    await page.keyboard.press('a');
    results.push(await page.evaluate('[game.heard, times[2] >= times[1]]'));
  }
  expect(results).toEqual(Array(2).fill([['document', 'document+', 'window', 'window+'], true]));
});

test('timers run while there are no animation frames, and only deep nesting slows them', async () => {
  const script = `${ATTACH}; var hops = 0;
    (function hop() {
      if (++hops < 20) setTimeout(hop);
    })();`;
  const page = await open(script, { holdTime: true });
  // The clock is held, so the seventh timer, which must wait 4 ms, is never due.
  await until(page, 'hops >= 7');
  await page.evaluate('sleep(0)');
  expect(await page.evaluate('hops')).toBe(7);
});

describe('in Firefox', () => {
  const firefox = useFirefox();

  test('an attached page computes what a bare one does', async () => {
    const open = (tag, script) =>
      firefox.open({
        'index.html': `<body><script src="tag.js"></script><script>${PRELUDE}; ${script}</script>`,
        'tag.js': tag,
      });
    const expected = await (await open('', '')).evaluate('runAll()');
    const page = await open(await bundleGlobal(CHECKOUT), `setInterval(() => game.laps++, 10); ${ATTACH}`);
    expect(await page.evaluate('runAll()')).toEqual(expected);
  });
});
