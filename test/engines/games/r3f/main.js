import { Canvas, useFrame } from '@react-three/fiber';
import { createElement as h, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const held = new Set();
let score = 0;
let ticks = 0;

const cube = (props, color) => h('mesh', props, h('boxGeometry'), h('meshBasicMaterial', { color }));

function Coin({ x, onCaught }) {
  const ref = useRef();
  useFrame(() => {
    if ((ref.current.position.y -= 0.5) !== -2) return;
    score += 1;
    onCaught();
  });
  return cube({ ref, position: [x, 3, 0] }, 'gold');
}

function Game() {
  const ref = useRef();
  const [coins, setCoins] = useState([]);
  useFrame((_, delta) => {
    if (held.has('ArrowRight')) ref.current.position.x += 9 * delta;
    const coin = { key: ticks, x: ref.current.position.x + Math.random() };
    if (ticks++ % 6 === 0) setCoins((all) => [...all, coin]);
  });
  const onCaught = () => setCoins((all) => all.slice(1));
  return [
    cube({ key: 'player', ref, position: [-3, -2, 0] }, score % 2 ? 'blue' : 'green'),
    coins.map((coin) => h(Coin, { ...coin, onCaught })),
  ];
}

const view = Object.assign(document.createElement('div'), { style: 'width: 240px; height: 160px' });
createRoot(document.body.appendChild(view)).render(h(Canvas, { gl: { antialias: false } }, h(Game)));
addEventListener('keydown', ({ key }) => held.add(key));
addEventListener('keyup', ({ key }) => held.delete(key));
