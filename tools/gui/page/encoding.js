// Bytes to lines and back, with nothing lost. Encodings and line endings are told apart as ioc does
// (support/decode.c), so that its line numbers are the editor's.
// A format is { encoding, mark, rest }: its byte-order mark, and any bytes of a cut last character.

const utf8 = new TextEncoder();

const UTF8 = {
  name: "UTF-8", width: 1,
  decode: bytes => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
  encode: text => utf8.encode(text),
};

/** An encoding whose units are code points or, with a width of 2, JavaScript's own. */
function fixedWidth(name, width, little, signs) {
  const [get, set] = [`getUint${width * 8}`, `setUint${width * 8}`];
  return {
    name, width, signs,
    decode(bytes) {
      const view = new DataView(bytes.buffer, bytes.byteOffset);
      return Array.from({ length: bytes.length / width },
                        (_, i) => String.fromCodePoint(view[get](i * width, little))).join("");
    },
    encode(text) {
      const units = width === 2 ? text.split("") : [...text];
      const view = new DataView(new ArrayBuffer(units.length * width));
      units.forEach((unit, i) => {
        if (unit.codePointAt(0) >= 256 ** width) throw new RangeError(`${name} has no character “${unit}”.`);
        view[set](i * width, unit.codePointAt(0), little);
      });
      return new Uint8Array(view.buffer);
    },
  };
}

/** It keeps the bytes of any other 8-bit encoding too. */
const LATIN1 = fixedWidth("Latin-1", 1);

/** The signs, in the first bytes, are a mark or two ASCII characters. */
const WIDE_ENCODINGS = [
  fixedWidth("UTF-32LE", 4, true, /^(\xff\xfe\0\0|([^\0]\0\0\0){2})/),
  fixedWidth("UTF-32BE", 4, false, /^(\0\0\xfe\xff|(\0\0\0[^\0]){2})/),
  fixedWidth("UTF-16LE", 2, true, /^(\xff\xfe|([^\0]\0){2})/),
  fixedWidth("UTF-16BE", 2, false, /^(\xfe\xff|(\0[^\0]){2})/),
];

const PLAIN_FORMAT = { encoding: UTF8, mark: "", rest: [] };

function decodeText(bytes) {
  const start = LATIN1.decode(bytes.subarray(0, 8));
  const encoding = WIDE_ENCODINGS.find(({ signs }) => signs.test(start)) ?? UTF8;
  const end = bytes.length - bytes.length % encoding.width;
  try {
    return { encoding, text: encoding.decode(bytes.subarray(0, end)), rest: bytes.slice(end) };
  } catch {
    return { encoding: LATIN1, text: LATIN1.decode(bytes), rest: [] };
  }
}

/** Returns { format, lines, endings }, with an ending for each line but the last. */
function decode(bytes, name) {
  const { encoding, text, rest } = decodeText(bytes);
  const start = text.slice(0, 512);
  if (start.includes("\0") && /[\x01-\x08\x0e-\x19]/.test(start))
    throw new Error(`Cannot open ${name}: it is a binary file.`);
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  const pieces = text.slice(mark.length).split(/(\r\r\n|\r\n|\r|\n)/);
  return {
    format: { encoding, mark, rest },
    lines: pieces.filter((_, i) => i % 2 === 0),
    endings: pieces.filter((_, i) => i % 2 === 1),
  };
}

/** Throws a RangeError if the encoding lacks one of the characters. */
const encode = (text, { encoding, mark, rest }) => new Blob([encoding.encode(mark + text), new Uint8Array(rest)]);

/** ioc's columns count bytes, from 1. */
function columnToIndex(line, column, { encoding }) {
  if (encoding === LATIN1) return Math.min(column - 1, line.length);
  return new TextDecoder().decode(utf8.encode(line).subarray(0, column - 1)).length;
}
