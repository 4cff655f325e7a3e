import { warn } from '../../base/errors.js';
import { type Json, Line } from './format.js';

/** Lines are joined into pieces of about this many characters, since many short strings take more memory than their text. */
const PIECE_LENGTH = 2 ** 14;

/** A log's text. It only grows, up to a limit. */
export class LogWriter {
  maxBytes = 32 * 2 ** 20;
  /** Why no more is being logged. */
  stoppedBecause: string | undefined;
  private readonly pieces: string[] = [];
  private lines: string[] = [];
  private length = 0;
  private joinedLength = 0;

  write(line: Json | object): void {
    if (this.stoppedBecause) return;
    const text = `${JSON.stringify(line)}\n`;
    if (this.length + text.length <= this.maxBytes) return this.append(text);
    this.stop(`it reached its limit of ${this.maxBytes} bytes`);
    warn(`The input log has stopped, since ${this.stoppedBecause}. The game goes on. Raise maxBytes to log more.`);
  }

  stop(reason: string): void {
    if (!this.stoppedBecause) this.append(`${JSON.stringify([Line.Fact, 'stopped', reason])}\n`);
    this.stoppedBecause ??= reason;
  }

  /** All the text so far. Later calls give the same pieces, and perhaps more. */
  allPieces(): readonly string[] {
    if (this.lines.length > 0) this.pieces.push(this.lines.join(''));
    this.lines = [];
    this.joinedLength = this.length;
    return this.pieces;
  }

  private append(text: string): void {
    this.lines.push(text);
    this.length += text.length;
    if (this.length - this.joinedLength > PIECE_LENGTH) this.allPieces();
  }
}
