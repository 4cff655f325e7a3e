/** A second copy of a package, as a game has that loads its engine by a script tag. */
export function ownCopyOf<Module>(name: string): Module {
  let copy: Module;
  jest.isolateModules(() => (copy = jest.requireActual(name)));
  return copy!;
}
