// A page that takes something from every source that the recorder knows, and shows all of it.
import { bundleScript } from '../../support/bundle.js';
import { until } from '../../support/until.js';
import { HEAD, RECORDER_TAG } from '../site.js';

/** Exports `add`. */
const WASM = Buffer.from('0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b', 'hex');

function wave() {
  const header = Buffer.from(
    '524946464403000057415645666d74201000000001000100401f0000401f0000010008006461746120030000',
    'hex',
  );
  return Buffer.concat([header, Buffer.alloc(800, 128)]);
}

const MAIN = `
  import { createElement as h, useEffect, useState } from 'react';
  import { createRoot } from 'react-dom/client';

  const pen = document.querySelector('canvas').getContext('2d');
  const notes = (window.notes = []);
  let frame = 0, x = 10, isOver = false, showNotes = () => {};
  const note = (what, value) => (notes.push(what + ' ' + value + ' in ' + frame), showNotes([...notes]));
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));

  function Hud() {
    const [lines, setLines] = useState([]);
    const [name, setName] = useState('');
    const [isOn, setOn] = useState(false);
    useEffect(() => void (showNotes = setLines)([...notes]), []);
    return h('div', null,
      h('input', { id: 'name', value: name, onChange: (event) => setName(event.target.value.toUpperCase()) }),
      h('input', { id: 'on', type: 'checkbox', checked: isOn, onChange: (event) => setOn(event.target.checked) }),
      h('button', { onClick: (event) => note('click', event.clientX) }, 'Press'),
      h('pre', null, [name, isOn, ...lines].join('\\n')));
  }
  createRoot(document.querySelector('#hud')).render(h(Hud));

  const image = Object.assign(new Image(), { src: 'ship.svg' });
  image.onload = () => note('image', image.width);
  fetch('level.json').then((response) => response.json()).then((level) => note('level', level.name));
  fetch('api/luck', { method: 'POST' }).then((response) => response.json()).then(({ luck }) => note('fetch', luck));
  fetch('big.bin').then(async ({ body }) => {
    let [length, chunks] = [0, 0];
    for (let reader = body.getReader(), chunk; !(chunk = await reader.read()).done; chunks++) length += chunk.value.length;
    note('stream', length + '/' + chunks);
  });
  for (const address of ['api/xhr', 'level.json']) {
    const request = new XMLHttpRequest();
    request.open('GET', address);
    request.onload = () => note('xhr', request.responseText);
    request.send();
  }
  WebAssembly.instantiateStreaming(fetch('add.wasm')).then(({ instance }) => note('wasm', instance.exports.add(frame, 2)));
  fetch('beep.wav').then((response) => response.arrayBuffer())
    .then((bytes) => new OfflineAudioContext(1, 8000, 8000).decodeAudioData(bytes)).then(({ length }) => note('audio', length));
  const socket = Object.assign(new WebSocket('ws://' + location.host), { binaryType: 'arraybuffer' });
  socket.onopen = () => (socket.send('hello'), socket.send(new Uint8Array(1)));
  socket.addEventListener('message', ({ data }) => note('socket', typeof data === 'string' ? data : new Uint8Array(data)[0]));
  const worker = new Worker('worker.js');
  worker.onmessage = ({ data }) => note('worker', data.get('luck'));
  worker.postMessage(0);
  const opening = indexedDB.open('saves');
  opening.onupgradeneeded = () => opening.result.createObjectStore('slots').put({ at: new Date() }, 1);
  done(opening).then((database) => done(database.transaction('slots').objectStore('slots').get(1))).then(({ at }) => note('database', +at));
  new ResizeObserver(([{ contentRect }]) => note('width', contentRect.width)).observe(document.querySelector('#ruler'));
  setTimeout(() => import('./later.js').then(({ luck }) => note('import', luck)), 30);
  setTimeout(() => document.head.append(Object.assign(document.createElement('script'), { src: 'added.js', onload: () => note('script', window.added) })), 40);
  note('storage', (localStorage.visits = Number(localStorage.visits ?? 0) + 1));
  note('crypto', crypto.randomUUID() + crypto.getRandomValues(new Uint8Array(2)));

  addEventListener('resize', () => note('resize', innerWidth));
  addEventListener('keydown', async ({ code }) => {
    if (code === 'Escape') return void (isOver = true);
    if (code !== 'ArrowRight') return;
    await null;
    x += 20 * Math.random();
    await new Promise((resolve) => setTimeout(resolve, 25));
    note('key', performance.now());
    navigator.sendBeacon('api/beacon');
  });
  requestAnimationFrame(function loop(time) {
    frame++;
    pen.fillStyle = 'hsl(' + (Date.now() % 360) + ' 60% 50%)';
    pen.fillRect(x, (time / 7) % 80, 9, 9);
    if (image.complete) pen.drawImage(image, Math.floor(Math.random() * 180), 80);
    if (isOver) document.body.dataset.over = '';
    else requestAnimationFrame(loop);
  });`;

export const BUSY_PAGE = {
  'index.html': `${HEAD}<title>Busy</title>${RECORDER_TAG}<body><canvas width="200" height="100"></canvas><div id="ruler"></div><div id="hud"></div><script type="module" src="main.js"></script>`,
  'main.js': bundleScript(MAIN, { format: 'esm', minify: true, external: ['./later.js'] }),
  'later.js': 'export const luck = Math.random();',
  'added.js': 'window.added = Math.random() + Date.now();',
  'worker.js': `onmessage = () => postMessage(new Map([['luck', Math.random()]]));`,
  'ship.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"><path d="M0 0h12v12z" fill="red"/></svg>',
  'level.json': '{ "name": "caves" }',
  'big.bin': Buffer.alloc(600_000, 7),
  'add.wasm': WASM,
  'beep.wav': wave(),
};

const SOURCES =
  `audio click crypto database fetch image import key level resize script socket socket storage stream wasm width
  width worker xhr xhr`.split(/\s+/);

/** Serves a Playwright page and a Puppeteer page. */
export async function playBusyPage(page, resize) {
  await until(() => page.evaluate(`!!document.querySelector('#name')`));
  await page.click('#name');
  await page.keyboard.type('ada');
  await page.click('#on');
  await page.click('button');
  await page.keyboard.press('ArrowRight');
  await resize({ width: 900, height: 700 });
  const sources = () => page.evaluate(`notes.map((note) => note.split(' ')[0]).sort()`);
  await until(async () => (await sources()).length >= SOURCES.length).finally(async () =>
    expect(await sources()).toEqual(SOURCES),
  );
  await page.keyboard.press('Escape');
  await until(() =>
    page.evaluate(`'over' in document.body.dataset && document.body.textContent.includes(notes.at(-1))`),
  );
}

export function shownByBusyPage(page) {
  return page.evaluate(`({
    pixels: document.querySelector('canvas').getContext('2d').getImageData(0, 0, 200, 100).data.join(),
    text: document.querySelector('#hud').textContent,
    fields: [...document.querySelectorAll('input')].map(({ value, checked }) => [value, checked]),
  })`);
}
