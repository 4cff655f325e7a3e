import MarkdownIt from 'markdown-it';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../support/processes.js';

const manual = readdirSync(join(CHECKOUT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(CHECKOUT, page), 'utf8'), {});

/** The links and images that stay in the repository, each as a file from the top of the checkout and perhaps an anchor. */
function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((target) => target && !/^https?:/.test(target))
    .map((target) => target.split('#'))
    .map(([file, anchor]) => ({ file: file ? join(dirname(page), file) : page, anchor }));
}

/** GitHub makes an anchor from a heading by dropping its punctuation, and joining its words with hyphens. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
}

test.each(['README.md', ...manual])('each link of %s leads to a file and a heading', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(CHECKOUT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(manual));
});
