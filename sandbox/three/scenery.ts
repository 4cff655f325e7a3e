import * as THREE from 'three';

export const ISLAND_RADIUS = 7;
export const TREES = [0.6, 1.1, 2.5, 3.6, 4.1, 5.4].map((angle) =>
  new THREE.Vector3().setFromCylindricalCoords(5.7, angle, 0),
);

export function solid(geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color, flatShading: true }));
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

function createSky(): THREE.Texture {
  const pen = Object.assign(document.createElement('canvas'), { width: 1, height: 256 }).getContext('2d')!;
  const dusk = pen.createLinearGradient(0, 0, 0, 256);
  ['#1b1546', '#4b2c7a', '#b85c8a', '#ffb27d'].forEach((color, index) => dusk.addColorStop(index / 3, color));
  pen.fillStyle = dusk;
  pen.fillRect(0, 0, 1, 256);
  return Object.assign(new THREE.CanvasTexture(pen.canvas), { colorSpace: THREE.SRGBColorSpace });
}

function createSun(): THREE.Light {
  const sun = new THREE.DirectionalLight('#ffe2c0', 2.6);
  sun.position.set(9, 12, 7);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -9, right: 9, top: 9, bottom: -9, far: 32 });
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.normalBias = 0.04;
  return sun;
}

function createIsland(radius: number): THREE.Group {
  const grass = solid(new THREE.CylinderGeometry(radius, radius * 0.97, 0.5, 18), '#5fbf9a').translateY(-0.25);
  const rock = solid(new THREE.CylinderGeometry(radius * 0.94, radius * 0.15, radius * 0.8, 9), '#6b4f8f');
  return new THREE.Group().add(grass, rock.translateY(-0.5 - radius * 0.4));
}

/** All that does not move. */
export function createScenery(): THREE.Scene {
  const scene = new THREE.Scene();
  scene.background = createSky();
  scene.fog = new THREE.Fog('#7d4482', 24, 70);
  scene.add(createSun(), new THREE.HemisphereLight('#b9b0ff', '#ff9a7a', 1.5), createIsland(ISLAND_RADIUS));
  TREES.forEach((place, index) => {
    const height = 1.5 + (index % 3) * 0.4;
    const tree = solid(new THREE.ConeGeometry(0.6, height, 6).translate(0, height / 2 + 0.3, 0), '#2b8a78');
    tree.add(solid(new THREE.CylinderGeometry(0.12, 0.14, 0.6, 5), '#6b4a4a')).position.copy(place);
    scene.add(tree);
  });
  for (let index = 0; index < 9; index++) {
    const islet = createIsland(1 + (index % 3) * 0.6);
    islet.position.setFromCylindricalCoords(26 + (index % 2) * 8, index * 0.7, (index % 4) * 2 - 7);
    scene.add(islet);
  }
  return scene;
}
