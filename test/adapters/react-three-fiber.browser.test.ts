import { useBrowser } from '../support/browser.js';
import { until } from '../support/until.js';

const browser = useBrowser();

const PAGE = `
  import { addAfterEffect, Canvas, useFrame } from '@react-three/fiber';
  import { createElement as h, useRef } from 'react';
  import { createRoot } from 'react-dom/client';
  import { createRewind } from 'tickback';
  import { TrackCanvas } from 'tickback/adapters/react-three-fiber';

  const rewind = createRewind();
  const turns = rewind.track('turns', { red: 0, blue: 0 });
  rewind.breakWhen('turns.blue >= 6');

  function Spinner({ color }) {
    const mesh = useRef();
    useFrame((_, delta) => {
      mesh.current.rotation.z += 0.1 + Math.min(delta, 0.01);
      turns[color]++;
    });
    return h('mesh', { ref: mesh }, h('boxGeometry', { args: [5, 1, 1] }), h('meshBasicMaterial', { color }));
  }

  const root = createRoot(document.querySelector('div'));
  const show = (spinner) => root.render(h(Canvas, null, h(TrackCanvas, { rewind, name: 'view' }), spinner));
  show(h(Spinner, { key: 1, color: 'red' }));

  const pictures = [];
  let picture;
  addAfterEffect(() => {
    picture = document.querySelector('canvas').toDataURL();
    if (rewind.frame < 1 || pictures[rewind.frame]) return;
    pictures[rewind.frame] = picture;
    if (rewind.frame === 4) show(h(Spinner, { key: 2, color: 'blue' }));
  });

  window.hasEnded = () => rewind.paused;
  window.scrub = async () => {
    const wrong = [];
    const { last } = rewind.history;
    for (const frame of [3, last - 1, 1, last - 4, 4]) {
      rewind.seek(frame);
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      if (picture !== pictures[frame]) wrong.push(frame);
    }
    return { wrong, distinct: new Set([...pictures.slice(1, 5), ...pictures.slice(-6)]).size, isExact: rewind.replay().exact };
  };
`;

test('a <Canvas> on its own loop draws each frame again, a mesh that React has disposed of included', async () => {
  const page = await browser.openScript(PAGE, { body: '<div style="width: 64px; height: 48px"></div>' });
  await until(() => page.evaluate<boolean>('window.hasEnded?.()'));
  expect(await page.evaluate('scrub()')).toEqual({ wrong: [], distinct: 10, isExact: true });
});
