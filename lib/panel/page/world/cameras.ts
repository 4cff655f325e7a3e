import { type Box3, MOUSE, OrthographicCamera, PerspectiveCamera, TOUCH, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Mode, Pose } from './settings.js';

const FIELD_OF_VIEW = 40;
const MARGIN = 1.1;

/** A camera and its controls: from above in 2D, in orbit in 3D. */
export class Rig {
  readonly camera: OrthographicCamera | PerspectiveCamera;
  readonly controls: OrbitControls;
  private width = 1;
  private height = 1;

  constructor(
    readonly mode: Mode,
    canvas: HTMLCanvasElement,
  ) {
    this.camera = mode === '2D' ? new OrthographicCamera() : new PerspectiveCamera(FIELD_OF_VIEW);
    const controls = (this.controls = new OrbitControls(this.camera, canvas));
    if (mode === '3D') return;
    controls.enableRotate = false;
    controls.zoomToCursor = true;
    controls.mouseButtons.LEFT = MOUSE.PAN;
    controls.touches.ONE = TOUCH.PAN;
  }

  get pose(): Pose {
    const { camera, controls } = this;
    return { position: camera.position.toArray(), target: controls.target.toArray(), zoom: camera.zoom };
  }

  set pose({ position, target, zoom }: Pose) {
    this.camera.position.fromArray(position);
    this.camera.zoom = zoom;
    this.controls.target.fromArray(target);
    this.controls.update();
  }

  /** Call it before each drawing. In 2D the zoom is in pixels for each of the game's units. */
  prepare(width: number, height: number): void {
    const { camera } = this;
    const distance = this.controls.getDistance() || 1;
    [this.width, this.height] = [width, height];
    if (camera instanceof PerspectiveCamera) camera.aspect = width / height;
    else Object.assign(camera, { left: -width / 2, right: width / 2, top: height / 2, bottom: -height / 2 });
    camera.near = distance / 100;
    camera.far = distance * 100;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  fit(bounds: Box3): void {
    const [centre, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
    const isFlat = this.mode === '2D';
    const distance = size.length() * Math.max(1, (1.7 * this.height) / this.width);
    const offset = (isFlat ? new Vector3(0, 1, 1e-6) : new Vector3(0.1, 0.7, 0.7)).setLength(distance);
    const least = size.length() / 10;
    const zoom = Math.min(this.width / Math.max(size.x, least), this.height / Math.max(size.z, least)) / MARGIN;
    this.pose = { position: offset.add(centre).toArray(), target: centre.toArray(), zoom: isFlat ? zoom : 1 };
  }

  /** Where a point is on the canvas, and how many pixels a unit takes there. Undefined if it is behind the camera. */
  project(point: Vector3): { x: number; y: number; scale: number; isInSight: boolean } | undefined {
    const { camera, width, height } = this;
    const { x, y, z } = point.clone().project(camera);
    if (Math.abs(z) > 1) return undefined;
    const unitsHigh = 2 * Math.tan((FIELD_OF_VIEW * Math.PI) / 360) * camera.position.distanceTo(point);
    return {
      x: ((x + 1) * width) / 2,
      y: ((1 - y) * height) / 2,
      scale: this.mode === '2D' ? camera.zoom : height / unitsHigh,
      isInSight: Math.max(Math.abs(x), Math.abs(y)) <= 1,
    };
  }
}
