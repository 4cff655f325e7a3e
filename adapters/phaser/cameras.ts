// Phaser moves cameras and sorts by depth as it draws. A replay draws nothing, and a pause draws over and over.
import type { Camera, Game, GameObject, PhaserNamespace, Scene, TextureCamera } from './types.js';

function drawnScenes(game: Game, { Scenes }: PhaserNamespace): Scene['sys'][] {
  return game.scene.scenes
    .map(({ sys }) => sys)
    .filter(({ settings: { visible, status } }) => visible && status >= Scenes.LOADING && status < Scenes.SLEEPING);
}

/** Does that work as the last part of a step. */
export function advanceCameras(game: Game, Phaser: PhaserNamespace): void {
  for (const { displayList, cameras } of drawnScenes(game, Phaser)) {
    displayList.depthSort();
    for (const camera of cameras.cameras) if (camera.visible && camera.alpha > 0) camera.preRender();
  }
}

/** Runs `draw` with no camera following anything. */
export function withStillCameras(game: Game, Phaser: PhaserNamespace, draw: () => void): void {
  const cameras: Camera[] = drawnScenes(game, Phaser).flatMap((sys) => sys.cameras.cameras);
  const targets = cameras.map((camera) => camera._follow);
  for (const camera of cameras) camera._follow = null;
  try {
    draw();
  } finally {
    cameras.forEach((camera, index) => (camera._follow ??= targets[index]));
  }
}

/** A pointer finds the topmost object by its place in the camera's list of what it drew. */
export function listWhatIsDrawn(game: Game, Phaser: PhaserNamespace): void {
  const withChildren = (object: GameObject): GameObject[] =>
    Array.isArray(object.list) ? [object, ...object.list.flatMap(withChildren)] : [object];
  for (const { displayList, cameras } of drawnScenes(game, Phaser))
    for (const camera of cameras.cameras) camera.renderList = displayList.list.flatMap(withChildren);
}

/**
 * Returns the camera that `generateTexture` draws with, to be recorded. What its last use left decides what the next adds
 * to the game's count of custom viewports, and no camera is clipped while that count is 0.
 */
export function adoptTextureCamera(game: Game, Phaser: PhaserNamespace): TextureCamera | undefined {
  const camera = Phaser.GameObjects.Graphics?.TargetCamera;
  // The whole page shares it, and a rewind could not hand it back to another game.
  if (camera && camera.sceneManager !== game.scene) camera._customViewport = false;
  return camera;
}
