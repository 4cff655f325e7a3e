// The game that saved format-1.tickback. Changing what it computes makes that recording diverge.
/* global addEventListener, requestAnimationFrame, Tickback, window */
var world = { frames: 0, stamp: 0, beats: [], echoes: [], hops: [], keys: [], luck: 0 };

function animate(stamp) {
  Object.assign(world, { frames: world.frames + 1, stamp, luck: Math.random() });
  requestAnimationFrame(animate);
}
function beat() {
  world.beats.push(performance.now());
}
function echo(code) {
  world.echoes.push([code, performance.now(), Math.random()]);
}
function hop() {
  world.hops.push(performance.now());
  if (world.hops.length % 8 > 0) setTimeout(hop);
}
function press({ code, timeStamp }) {
  world.keys.push([code, timeStamp, Math.random()]);
  setTimeout(echo, 30, code);
  setTimeout(hop);
}

addEventListener('keydown', press);
setInterval(beat, 25);
requestAnimationFrame(animate);
window.rewind = Tickback.attach({ world }, { panel: false, names: { animate, beat, echo, hop, press, window } });
