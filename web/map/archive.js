// Reads the header and the blocks of a map's bytes.

import { inflate } from "./unpack.js";

/** @import { Block, Header, Integers } from "./format.js" */

const FORMAT_VERSION = 1;

export class Archive {
  /**
   * @param {Header} header
   * @param {Uint8Array<ArrayBuffer>} body
   */
  constructor(header, body) {
    this.header = header;
    this.body = body;
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  static async open(bytes) {
    try {
      const end = 4 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(0, true);
      const header = JSON.parse(new TextDecoder().decode(await inflate(bytes.subarray(4, end))));
      if (header.version === FORMAT_VERSION) return new Archive(header, bytes.subarray(end));
    } catch (cause) {
      throw new Error("the map's data is damaged", { cause });
    }
    throw new Error("the map's data is from another version of springfield");
  }

  /** @param {Block} block */
  async bytes([start, length]) {
    if (start + length > this.body.length) throw new Error("the map's data is cut short");
    return inflate(this.body.subarray(start, start + length));
  }

  /** @param {Integers} stored */
  async integers(stored) {
    const [codes, bits] = await Promise.all([this.bytes(stored.codes), this.bytes(stored.bits)]);
    return decodeIntegers(codes, new DataView(bits.buffer));
  }
}

/**
 * A code below 128 is the value. A larger one gives the value's length and its three highest bits.
 * @param {Uint8Array} codes
 * @param {DataView} bits
 */
function decodeIntegers(codes, bits) {
  const values = new Uint32Array(codes.length);
  for (let index = 0, byte = 0, bit = 0; index < codes.length; index++) {
    const code = codes[index];
    if (code < 128) {
      values[index] = code;
      continue;
    }
    const count = (code >> 2) - 27;
    let low = bits.getInt32(byte, true) >>> bit;
    if (bit + count > 32) low |= bits.getUint8(byte + 4) << (32 - bit);
    values[index] = ((4 | (code & 3)) << count) | (low & ((1 << count) - 1));
    byte += (bit + count) >> 3;
    bit = (bit + count) & 7;
  }
  return values;
}
