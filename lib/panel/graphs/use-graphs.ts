import type { Inspector } from '../../inspector/inspector.js';
import type { Graphs, SeriesKey, Span, Status } from '../../inspector/types.js';
import { type Answer, refreshKeyOf, useQuery } from '../hooks.js';

/** Lines are a pixel and a half wide, so more buckets than this would add nothing. */
const PIXELS_A_BUCKET = 2;

export interface GraphQuery {
  inspector: Inspector;
  series: SeriesKey[];
  branch?: number;
  /** The frames up to this one are run again if they have no state. */
  fillsTo?: number;
  /** The name of the file that `inspector` reads, if it is an overlay. */
  file?: string;
}

export function useGraphs(query: GraphQuery | undefined, status: Status, span: Span, width: number): Answer<Graphs> {
  const { inspector, file, fillsTo, ...what } = query ?? { series: [] };
  const args = {
    ...what,
    fillsTo,
    from: Math.floor(span.from),
    to: Math.ceil(span.to),
    buckets: width / PIXELS_A_BUCKET,
  };
  const subject = JSON.stringify({ ...what, file });
  const { data, error } = useQuery(
    inspector && width > 0
      ? async (signal) => ({ subject, ...(await inspector.graphs({ ...args, frame: status.frame }, signal)) })
      : undefined,
    [subject],
    `${refreshKeyOf(status)} ${status.last} ${args.from} ${args.to} ${width} ${fillsTo}`,
    status.mode === 'live',
  );
  // An answer about other series would be drawn under the wrong names.
  return { data: data?.subject === subject ? data : undefined, error };
}
