
  const pen = document.querySelector('canvas').getContext('2d');
  let x = 0, speed = 0, frame = 0, level, bomb;
  fetch('level.json').then((response) => response.json()).then((loaded) => (window.isLoaded = level = loaded));
  addEventListener('keydown', ({ code }) => {
    if (code === 'ArrowRight') speed = 2;
    if (code === 'KeyX') bomb = {};
  });
  addEventListener('keyup', () => (speed = 0));
  function update() {
    frame++;
    x += speed + Math.random();
    if (bomb) bomb.fuse.left--;
  }
  requestAnimationFrame(function loop() {
    update();
    pen.clearRect(0, 0, 200, 50);
    pen.fillRect(x, level?.floor ?? 0, 5, 5);
    requestAnimationFrame(loop);
  });