import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';
import { ISLAND_RADIUS, solid, TREES } from './scenery.js';

export interface Throw {
  from: THREE.Vector3Like;
  direction: THREE.Vector3Like;
}

interface Ball {
  body: RAPIER.RigidBody;
  mesh: THREE.Mesh;
}

const FLOORS = 9;
const BRICKS_A_FLOOR = 8;
const BRICK = { width: 1.05, height: 0.62, depth: 0.55 };
const BALL_RADIUS = 0.45;
const BALL_SPEED = 24;
const MAX_BALLS = 8;
/** What falls below this has left the picture. */
const ABYSS = -30;
/** A ball comes by itself this often, until the player throws one. */
const TICKS_BETWEEN_THROWS = 150;

const BALL_SHAPE = new THREE.IcosahedronGeometry(BALL_RADIUS, 1);
const placed = new THREE.Object3D();

function follow(object: THREE.Object3D, body: RAPIER.RigidBody): void {
  object.position.copy(body.translation());
  object.quaternion.copy(body.rotation());
}

/** A round tower of bricks, and the balls thrown at it. */
export class Tower {
  ticks = 0;
  hasPlayerThrown = false;
  readonly balls: Ball[] = [];
  private readonly bricks: RAPIER.RigidBody[] = [];
  private readonly wall = new THREE.InstancedMesh(
    new THREE.BoxGeometry(BRICK.width, BRICK.height * 0.97, BRICK.depth),
    new THREE.MeshLambertMaterial(),
    FLOORS * BRICKS_A_FLOOR,
  );

  constructor(
    private readonly scene: THREE.Scene,
    private readonly world: RAPIER.World,
    private readonly random: () => number,
  ) {
    world.createCollider(RAPIER.ColliderDesc.cylinder(0.5, ISLAND_RADIUS).setTranslation(0, -0.5, 0));
    for (const { x, z } of TREES) world.createCollider(RAPIER.ColliderDesc.cone(1, 0.6).setTranslation(x, 1, z));
    for (let index = 0; index < this.wall.count; index++) this.addBrick(index);
    scene.add(Object.assign(this.wall, { castShadow: true, receiveShadow: true, frustumCulled: false }));
    this.placeMeshes();
  }

  update(throws: readonly Throw[]): void {
    this.hasPlayerThrown ||= throws.length > 0;
    for (const each of throws) this.addBall(each);
    if (++this.ticks % TICKS_BETWEEN_THROWS === 0 && !this.hasPlayerThrown) this.addBall(this.randomThrow());
    this.world.step();
    for (const ball of this.balls.filter(({ body }) => body.translation().y < ABYSS)) this.removeBall(ball);
    for (const brick of this.bricks) if (brick.isEnabled() && brick.translation().y < ABYSS) brick.setEnabled(false);
    this.placeMeshes();
  }

  private addBrick(index: number): void {
    const floor = Math.floor(index / BRICKS_A_FLOOR);
    const angle = ((index + floor / 2) / BRICKS_A_FLOOR) * Math.PI * 2;
    const { x, y, z } = new THREE.Vector3().setFromCylindricalCoords(1.6, angle, (floor + 0.5) * BRICK.height);
    const facing = new THREE.Quaternion().setFromAxisAngle(THREE.Object3D.DEFAULT_UP, angle);
    const body = this.world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z).setRotation(facing));
    this.world.createCollider(RAPIER.ColliderDesc.cuboid(BRICK.width / 2, BRICK.height / 2, BRICK.depth / 2), body);
    this.bricks.push(body);
    const lightness = 0.62 + this.random() * 0.1;
    this.wall.setColorAt(index, new THREE.Color().setHSL(0.92 + floor / 42, 0.9, lightness, THREE.SRGBColorSpace));
  }

  private randomThrow(): Throw {
    const from = new THREE.Vector3().setFromCylindricalCoords(13, this.random() * Math.PI * 2, 4);
    return { from, direction: new THREE.Vector3(0, 3 + this.random() * 3, 0).sub(from).normalize() };
  }

  private addBall({ from, direction }: Throw): void {
    if (this.balls.length === MAX_BALLS) this.removeBall(this.balls[0]);
    const { x, y, z } = new THREE.Vector3().copy(direction).multiplyScalar(BALL_SPEED);
    // A little lift makes up for the drop on the way.
    const flying = RAPIER.RigidBodyDesc.dynamic()
      .setTranslation(from.x, from.y, from.z)
      .setLinvel(x, y + 2, z);
    const body = this.world.createRigidBody(flying.setCcdEnabled(true));
    this.world.createCollider(RAPIER.ColliderDesc.ball(BALL_RADIUS).setDensity(4), body);
    const mesh = solid(BALL_SHAPE, '#4de1e8');
    this.scene.add(mesh);
    this.balls.push({ body, mesh });
  }

  private removeBall(ball: Ball): void {
    this.balls.splice(this.balls.indexOf(ball), 1);
    this.world.removeRigidBody(ball.body);
    (ball.mesh.removeFromParent().material as THREE.Material).dispose();
  }

  private placeMeshes(): void {
    for (const { mesh, body } of this.balls) follow(mesh, body);
    this.bricks.forEach((body, index) => {
      follow(placed, body);
      placed.scale.setScalar(body.isEnabled() ? 1 : 0);
      placed.updateMatrix();
      this.wall.setMatrixAt(index, placed.matrix);
    });
    this.wall.instanceMatrix.needsUpdate = true;
  }
}
