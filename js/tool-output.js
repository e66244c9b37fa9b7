'use strict';
// One tool's output: held back while others run beside it, and kept for the result.

/** Of the start, and as much of the end. */
const KEPT_BYTES = 32 * 1024;
/** Past this, output is printed although the tool still runs. */
const MAX_HELD_BYTES = 16 * 1024 * 1024;

class ToolOutput {
  hasPrinted = false;
  isTruncated = false;
  /** @type {[NodeJS.WriteStream, Buffer][]} */
  #held = [];
  #heldBytes = 0;
  #start = Buffer.alloc(0);
  #end = Buffer.alloc(0);

  /**
   * @param {string} destination `inherit` and `stderr` print it.
   * @param {boolean} isAlone
   */
  constructor(destination, isAlone) {
    this.destination = destination;
    this.isAlone = isAlone;
  }

  /**
   * @param {'stdout' | 'stderr'} stream
   * @param {Buffer} chunk
   */
  add(stream, chunk) {
    this.hasPrinted ||= /\S/.test(chunk.toString('latin1'));
    const room = KEPT_BYTES - this.#start.length;
    if (room > 0) this.#start = Buffer.concat([this.#start, chunk.subarray(0, room)]);
    const end = Buffer.concat([this.#end, chunk.subarray(room)]);
    this.isTruncated ||= end.length > KEPT_BYTES;
    this.#end = end.subarray(-KEPT_BYTES);

    if (this.destination !== 'inherit' && this.destination !== 'stderr') return;
    this.#held.push([process[this.destination === 'inherit' ? stream : 'stderr'], chunk]);
    this.#heldBytes += chunk.length;
    if (this.isAlone || this.#heldBytes > MAX_HELD_BYTES) this.flush();
  }

  flush() {
    for (const [stream, chunk] of this.#held.splice(0)) stream.write(chunk);
    this.#heldBytes = 0;
  }

  /** Without colours, which many tools also write to a pipe on Windows and in CI. */
  get text() {
    const bytes = Buffer.concat([this.#start, Buffer.from(this.isTruncated ? '\n[…]\n' : ''), this.#end]);
    // eslint-disable-next-line no-control-regex
    return bytes.toString().replace(/\x1b\[[\d;]*m/g, '');
  }
}

module.exports = { ToolOutput };
