// Bytes to lines and back, with nothing lost. The server names the encoding, and lines end where
// ioc ends them (support/decode.c), so that its line numbers are the editor's.
// A format is { encoding, mark, rest }: its byte-order mark, and any bytes of a cut last character.

const utf8 = new TextEncoder();
const decoder = label => bytes => new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);

/** Browsers encode only UTF-8. */
function pack(units, width, little) {
  const view = new DataView(new ArrayBuffer(units.length * width));
  units.forEach((unit, i) => view[`setUint${width * 8}`](i * width, unit.codePointAt(0), little));
  return new Uint8Array(view.buffer);
}

const UTF8 = { name: "UTF-8", width: 1, decode: decoder("utf-8"), encode: text => utf8.encode(text) };

const utf16 = (name, little) =>
  ({ name, width: 2, decode: decoder(name), encode: text => pack(text.split(""), 2, little) });

/** TextDecoder lacks it. */
const utf32 = (name, little) => ({
  name, width: 4,
  decode(bytes) {
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    return Array.from({ length: bytes.length / 4 }, (_, i) => String.fromCodePoint(view.getUint32(4 * i, little))).join("");
  },
  encode: text => pack([...text], 4, little),
});

/** A browser's Latin-1 has a character for every byte, so it keeps any other 8-bit encoding too. */
const LATIN1_BYTES = new Map(Array.from({ length: 256 }, (_, byte) => [decoder("latin1")(Uint8Array.of(byte)), byte]));
const LATIN1 = {
  name: "Latin-1", width: 1, decode: decoder("latin1"),
  encode: text => Uint8Array.from(text, character => {
    if (!LATIN1_BYTES.has(character)) throw new RangeError(`Latin-1 has no character “${character}”.`);
    return LATIN1_BYTES.get(character);
  }),
};

const ENCODINGS = [UTF8, LATIN1, utf16("UTF-16LE", true), utf16("UTF-16BE", false),
                   utf32("UTF-32LE", true), utf32("UTF-32BE", false)];
const PLAIN_FORMAT = { encoding: UTF8, mark: "", rest: [] };

async function encodingOf(bytes, name) {
  const answer = await (await call("POST", "encoding", { name }, { body: bytes })).text();
  return ENCODINGS.find(encoding => encoding.name === answer.trim());
}

/** Returns { text, format }. */
function decode(bytes, encoding) {
  const end = bytes.length - bytes.length % encoding.width;
  const text = encoding.decode(bytes.subarray(0, end)), rest = [...bytes.slice(end)];
  const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
  return { text: text.slice(mark.length), format: { encoding, mark, rest } };
}

/** Each line but the last has an ending. */
function splitLines(text) {
  const pieces = text.split(/(\r\r\n|\r\n|\r|\n)/);
  return { lines: pieces.filter((_, i) => i % 2 === 0), endings: pieces.filter((_, i) => i % 2 === 1) };
}

/** Throws a RangeError if the encoding lacks one of the characters. */
const encode = (text, { encoding, mark, rest }) => new Blob([encoding.encode(mark + text), new Uint8Array(rest)]);

/** ioc's columns count bytes, from 1. */
function columnToIndex(line, column, { encoding }) {
  if (encoding === LATIN1) return Math.min(column - 1, line.length);
  return new TextDecoder().decode(utf8.encode(line).subarray(0, column - 1)).length;
}
