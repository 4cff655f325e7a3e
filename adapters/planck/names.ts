import type * as Planck from 'planck';

/** The library, as a namespace, a default import or a script tag's global. */
export type PlanckModule = Omit<typeof Planck, 'default'>;

type ContactMaker = (a: Planck.Fixture, indexA: number, b: Planck.Fixture, indexB: number) => object | null;

/** Names for all that a saved world can refer to, since a fresh one has no contact or joint to be matched with. */
export function namesOf(planck: PlanckModule): Record<string, object> {
  const exported = Object.entries(planck).filter(([, value]) => typeof value === 'function');
  return Object.fromEntries(
    [...exported, ...collisionFunctions(planck)].map(([name, value]) => [`planck.${name}`, value]),
  );
}

/** A contact holds the function for its two kinds of shape. Those are not exported, so each pair is made to meet. */
function collisionFunctions({ World, Circle, Box, Edge, Chain, Contact }: PlanckModule): [string, unknown][] {
  const world = new World();
  const ends = [
    { x: 0, y: 0 },
    { x: 1, y: 0 },
  ] as const;
  const shapes = [new Circle(1), new Box(1, 1), new Edge(...ends), new Chain([...ends])];
  const fixtures = shapes.map((shape) => world.createBody().createFixture(shape));
  const create = Reflect.get(Contact, 'create') as ContactMaker;
  return fixtures.flatMap((a, index) =>
    fixtures.slice(index).flatMap((b): [string, unknown][] => {
      const contact = create(a, 0, b, 0);
      return contact ? [[`${a.getType()}-${b.getType()}`, Reflect.get(contact, 'm_evaluateFcn')]] : [];
    }),
  );
}
