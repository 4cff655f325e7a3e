import { programsOf, runProgram } from './programs.js';

const block = (info, code) => '```' + `${info}\n${code}\n` + '```\n\n';

function runPage(...blocks) {
  const programs = programsOf(blocks.join(''));
  for (const { code } of programs) runProgram(code);
  return programs.length;
}

test('blocks share one program and may repeat imports; standalone blocks, fragments and shell do not join it', () => {
  const programs = runPage(
    block('ts', `import { of } from 'rxjs';\nconst seen: number[] = [];`),
    block('ts fragment', 'notDefined();'),
    block('sh', 'npm install tickback'),
    block('js standalone', `typeof seen; // => 'undefined'`),
    block('js', `import { map, of } from 'rxjs';\nof(1, 2).pipe(map((n) => n * 2)).subscribe((n) => seen.push(n));`),
    block('js', 'seen; // => [2, 4]\nconsole.log(seen.length); // => 2'),
  );
  expect(programs).toBe(2);
});

test.each([
  ['an untrue claim, with its line', '\n1 + 1; // => 3', /2 !== 3[^]*page\.mts:3:/],
  ['a claim that is never reached', 'if (false) {\n  1; // => 1\n}', 'on line 3'],
  ['a claim on a declaration', 'const one = 1; // => 1', 'on line 2'],
  ['code that throws', 'notDefined();', 'notDefined is not defined'],
])('a page fails on %s', (_title, code, message) => {
  expect(() => runPage(block('js', code))).toThrow(message);
});
