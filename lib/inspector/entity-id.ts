/** The id of the entity that an anchor follows, such as `#42`. Two anchors with the same one are parts of one entity. */
export function entityIn(anchor: string | undefined): string | undefined {
  return anchor?.replace(/"(?:[^"\\]|\\.)*"/g, '').match(/(?<=^|\[)#\d+/)?.[0];
}
