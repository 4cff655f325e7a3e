// Run with --allow-natives-syntax. Prints, as JSON, whether V8 still holds restored integers as small integers.
import { createRewind } from 'tickback';

const isSmall = new Function('value', 'return %IsSmi(value)');

function staysSmall(count: number): boolean {
  const rewind = createRewind();
  let copied = { [`score${count}`]: 1 };
  rewind.bind(
    'copied',
    () => copied,
    (value) => (copied = value),
    { copy: true },
  );
  const units = rewind.track(
    'units',
    Array.from({ length: count }, () => ({ [`hp${count}`]: 0 })),
  );
  const list = rewind.track('list', [1, 2]);
  for (let frame = 0; frame < 4; frame++) {
    rewind.record();
    for (const unit of units) unit[`hp${count}`]++;
    list[0]++;
    copied[`score${count}`]++;
  }
  return [1, 0].every((frame) => {
    rewind.seek(frame);
    return [units[0][`hp${count}`], list[0], copied[`score${count}`]].every((value) => isSmall(value));
  });
}

console.log(JSON.stringify([staysSmall(3), staysSmall(3000)]));
