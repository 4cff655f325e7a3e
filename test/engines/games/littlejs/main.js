import * as engine from 'littlejsengine';

const { vec2, hsl, rand } = engine;
let score = 0;
let player;

class Coin extends engine.EngineObject {
  #age = 0;

  constructor() {
    super(vec2(player.pos.x + rand(-0.5, 0.5), 2), vec2(0.5), undefined, 0, hsl(rand(), 1, 0.5));
    this.velocity = vec2(0, -0.2);
  }

  update() {
    super.update();
    this.angle = this.#age++ / 5;
    if (this.pos.distance(player.pos) > 1) return;
    this.destroy();
    score += 1;
  }
}

function init() {
  engine.setCanvasFixedSize(vec2(240, 160));
  engine.setCameraScale(20);
  player = new engine.EngineObject(vec2(-4, -2), vec2(1));
}

function update() {
  if (engine.keyIsDown('ArrowRight')) player.pos.x += 0.05;
  if (engine.frame % 6 === 0) new Coin();
}

const nothing = () => {};
engine.setDebugWatermark(false);
engine.engineInit(init, update, nothing, nothing, () => engine.drawTextScreen(`${score}`, vec2(20), 20));
