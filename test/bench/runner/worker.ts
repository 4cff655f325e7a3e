// The process of one cell: node --expose-gc worker.mjs SECTION ROW CONTENDER [quick]
// Its last line of output is the figures, as JSON.
import { SECTIONS } from '../sections/index.js';
import type { AnySection } from './section.js';

const [name, row, contender, mode] = process.argv.slice(2);
const section = SECTIONS.find((each: AnySection): boolean => each.name === name);
if (!section) throw new Error(`There is no section named ${name}.`);

void Promise.resolve(section.measure({ row, contender }, mode === 'quick')).then((figures: object): void => {
  console.log(JSON.stringify(figures));
});
