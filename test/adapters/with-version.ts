import * as tickback from 'tickback';

/** A copy of an adapter whose imports lead to other packages, such as `{ mobx: 'mobx-6.3' }`, and those packages. */
export function adapterWith(adapter: string, packages: Record<string, string>) {
  let modules;
  jest.isolateModules(() => {
    const loaded = Object.values(packages).map((name) => jest.requireActual(name));
    jest.doMock('tickback', () => tickback);
    Object.keys(packages).forEach((name, index) => jest.doMock(name, () => loaded[index]));
    modules = [jest.requireActual(`tickback/adapters/${adapter}`), ...loaded];
  });
  for (const name of ['tickback', ...Object.keys(packages)]) jest.dontMock(name);
  return modules;
}
