import type { Rewind } from 'tickback';
export function showPanel(
  _rewind: Rewind,
  _options: { preview: (frame: number) => unknown; advise: (p: { path?: string }) => unknown },
): () => void {
  return () => {};
}
