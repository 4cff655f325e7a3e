// The versions that each adapter is tested with. docs/adapters.md has the same table.
import type { VersionRange } from './versions.js';

export const MATTER_VERSIONS: VersionRange = {
  adapter: 'trackMatter',
  engine: 'matter-js',
  oldest: '0.14',
  newest: '0.20',
  packages: /^matter-js$/,
};
export const THREE_VERSIONS: VersionRange = {
  adapter: 'trackThree',
  engine: 'three',
  oldest: '0.150',
  newest: '0.188',
  packages: /^three$/,
};
export const BITECS_VERSIONS: VersionRange = {
  adapter: 'trackBitecs',
  engine: 'bitecs',
  oldest: '0.3.40',
  newest: '0.4',
  packages: /^bitecs$/,
};
export const RAPIER_VERSIONS: VersionRange = {
  adapter: 'trackRapier',
  engine: 'Rapier',
  oldest: '0.12',
  newest: '0.21',
  packages: /^@dimforge\/rapier.+$/,
};
export const VALTIO_VERSIONS: VersionRange = {
  adapter: 'trackValtio',
  engine: 'valtio',
  oldest: '1.13',
  newest: '2',
  packages: /^valtio$/,
};
export const PHASER_VERSIONS: VersionRange = {
  adapter: 'trackPhaser',
  engine: 'Phaser',
  oldest: '3.60',
  newest: '4',
  packages: /^phaser$/,
};
export const GSAP_VERSIONS: VersionRange = {
  adapter: 'trackGsap',
  engine: 'GSAP',
  oldest: '3.10',
  newest: '3.15',
  packages: /^gsap$/,
};
export const VUE_VERSIONS: VersionRange = {
  adapter: 'trackVue',
  engine: 'Vue',
  oldest: '3.2',
  newest: '3.5',
  packages: /^(?:vue|@vue\/(?:reactivity|runtime-.+|shared))$/,
};
export const BABYLON_VERSIONS: VersionRange = {
  adapter: 'trackBabylon',
  engine: 'Babylon.js',
  oldest: '7.0',
  newest: '9.39',
  packages: /^(?:babylonjs|@babylonjs\/core)$/,
};
export const PLANCK_VERSIONS: VersionRange = {
  adapter: 'trackPlanck',
  engine: 'planck',
  oldest: '1.0',
  newest: '1.5',
  packages: /^planck$/,
};
export const R3F_VERSIONS: VersionRange = {
  adapter: 'TrackCanvas',
  engine: 'react-three-fiber',
  oldest: '9.8',
  newest: '9.8',
  packages: /^@react-three\/fiber$/,
};
export const PIXI_VERSIONS: VersionRange = {
  adapter: 'trackPixi',
  engine: 'pixi.js',
  oldest: '7.1',
  newest: '8',
  packages: /^(?:pixi\.js|@pixi\/core)$/,
};
export const MOBX_VERSIONS: VersionRange = {
  adapter: 'trackMobx',
  engine: 'MobX',
  oldest: '6.3',
  newest: '7',
  packages: /^mobx$/,
};
export const IMMER_VERSIONS: VersionRange = {
  adapter: 'trackImmer',
  engine: 'immer',
  oldest: '9',
  newest: '11',
  packages: /^immer$/,
};
export const REDUX_VERSIONS: VersionRange = {
  adapter: 'reduxEnhancer',
  engine: 'Redux',
  oldest: '4',
  newest: '5',
  packages: /^redux$/,
};
export const ZUSTAND_VERSIONS: VersionRange = {
  adapter: 'trackZustand',
  engine: 'Zustand',
  oldest: '4',
  newest: '5',
  packages: /^zustand$/,
};
export const RXJS_VERSIONS: VersionRange = {
  adapter: 'trackSubject',
  engine: 'RxJS',
  oldest: '6.6',
  newest: '7',
  packages: /^rxjs$/,
};
