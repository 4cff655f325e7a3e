import { Decoder, Encoder, type Schema } from '@colyseus/schema';
import type { Columns } from '../workloads/columns.js';
import { dense100k, type Crowd } from '../workloads/crowds.js';
import type { Workload } from '../workloads/workload.js';
import { ByteLog } from './byte-log.js';
import { defineSchemas } from './colyseus-schemas.js';
import { KEYFRAME_EVERY, noEngine, type Contender, type Run } from './contender.js';

/** It asks for a buffer that fits the whole state. One much larger would count against its fixed memory. */
function bufferSize(plain: Columns | Crowd): number {
  return 16_384 + ('entities' in plain ? plain.entities.length * 128 : plain.x.length * 64);
}

export const colyseus: Contender = {
  name: 'colyseus',
  role: 'peer',
  obstacle: noEngine('it records only its own classes'),
  // It is the smallest peer, so its size sets targets: on all but the one workload where 60 ticks take too long.
  leastTicks: (workload: Workload): number => (workload === dense100k ? 1 : KEYFRAME_EVERY),
  start(workload: Workload): Run {
    const { make, toSchema } = defineSchemas();
    const plain = workload.create() as Columns | Crowd;
    Encoder.BUFFER_SIZE = bufferSize(plain);
    let state = toSchema(plain);
    const Root = state.constructor as new () => Schema;
    const encoder = new Encoder(state);
    const frames = new ByteLog();

    const record = (): void => {
      // Changes are encoded on a keyframe too, as a server does when a client joins.
      const changes = encoder.encode();
      const isKeyframe = frames.length % KEYFRAME_EVERY === 0;
      if (!isKeyframe) frames.push(changes);
      encoder.discardChanges();
      if (isKeyframe) frames.push(encoder.encodeAll());
    };
    // Its changes only run forwards, so a step back is a seek too.
    const seek = (frame: number): void => {
      state = new Root();
      const decoder = new Decoder(state);
      for (let next = frame - (frame % KEYFRAME_EVERY); next <= frame; next++) decoder.decode(frames.at(next));
    };

    record();
    return {
      update(tick: number): void {
        workload.step(state, tick, make);
      },
      record,
      history: { seek, stepBackTo: seek, shown: (): unknown => state.toJSON() },
    };
  },
};
