import * as THREE from 'three';

let score = 0;

// Only the renderer holds the loop, and only the loop holds the rest.
function start() {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(240, 160);
  document.body.append(renderer.domElement);
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(60, 1.5);
  camera.position.z = 8;
  const player = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial());
  player.position.set(-4, -2, 0);
  scene.add(player);

  const held = new Set();
  addEventListener('keydown', ({ key }) => held.add(key));
  addEventListener('keyup', ({ key }) => held.delete(key));
  const speeds = new WeakMap();
  let coins = [];
  let ticks = 0;

  function drop() {
    const material = new THREE.MeshBasicMaterial({ color: Math.random() * 0xffffff });
    const coin = new THREE.Mesh(new THREE.SphereGeometry(0.3, 6, 4), material);
    coin.position.set(player.position.x + Math.random() - 0.5, 2, 0);
    speeds.set(coin, 0.1);
    coins.push(coin);
    scene.add(coin);
  }

  function collect(coin) {
    coins = coins.filter((other) => other !== coin);
    coin.removeFromParent().geometry.dispose();
    coin.material.dispose();
    score += 1;
    document.querySelector('#hud').textContent = `Score: ${score}`;
  }

  renderer.setAnimationLoop(() => {
    if (held.has('ArrowRight')) player.position.x += 0.05;
    if (ticks++ % 6 === 0) drop();
    for (const coin of coins) {
      speeds.set(coin, speeds.get(coin) + 0.02);
      coin.position.y -= speeds.get(coin);
      if (coin.position.y < player.position.y) collect(coin);
    }
    renderer.render(scene, camera);
  });
}
start();
