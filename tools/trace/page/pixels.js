// Reading a snapshot's bytes as numbers, and painting them.

function halfValue(bits) {
  const exponent = bits >> 10 & 31, fraction = (bits & 1023) / 1024, sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 15);
}

const scalar = (size, getter, convert = value => value) =>
  ({size, read: (bytes, index) => convert(bytes[getter](index * size, true))});
const SCALARS = {
  char: scalar(1, "getInt8"), uchar: scalar(1, "getUint8"),
  short: scalar(2, "getInt16"), ushort: scalar(2, "getUint16"),
  int: scalar(4, "getInt32"), uint: scalar(4, "getUint32"),
  long: scalar(8, "getBigInt64"), ulong: scalar(8, "getBigUint64"),
  half: scalar(2, "getUint16", halfValue), float: scalar(4, "getFloat32"),
  double: scalar(8, "getFloat64"),
};

// Each channel type of an image, with the stored value that means full brightness if it has one.
const CHANNEL_TYPES = {
  SNORM_INT8: ["char", 127], SNORM_INT16: ["short", 32767],
  UNORM_INT8: ["uchar", 255], UNORM_INT16: ["ushort", 65535], UNORM_INT24: ["uint", 2 ** 24 - 1],
  SIGNED_INT8: ["char"], SIGNED_INT16: ["short"], SIGNED_INT32: ["int"],
  UNSIGNED_INT8: ["uchar", 255], UNSIGNED_INT16: ["ushort"], UNSIGNED_INT32: ["uint"],
  HALF_FLOAT: ["half", 1], FLOAT: ["float", 1],
};
// Types that pack a pixel into one word: the word, and the lowest bit and width of R, G, B and A.
const PACKED_TYPES = {
  UNORM_SHORT_565: ["ushort", [11, 5], [5, 6], [0, 5]],
  UNORM_SHORT_555: ["ushort", [10, 5], [5, 5], [0, 5]],
  UNORM_INT_101010: ["uint", [20, 10], [10, 10], [0, 10]],
  UNORM_INT_101010_2: ["uint", [22, 10], [12, 10], [2, 10], [0, 2]],
};

// A layout says how to read bytes: `read(bytes, i)` gives value i of `count`, and each pixel of
// `width` by `height` has `channels` of them, in `order`.
// A buffer of an unknown `type` is read as bytes.
function bufferLayout(size, type, channels, width) {
  const {read, size: unit} = SCALARS[type] ?? SCALARS.uchar;
  const count = Math.floor(size / unit), pixels = Math.ceil(count / channels);
  return {type, read, count, channels, order: "RGBA".slice(0, channels),
          width: Math.min(width, pixels), height: Math.ceil(pixels / width)};
}

function imageLayout(size, {format, region: [width, height, depth]}) {
  const [order, type] = format.replace(/CL_|[{}]/g, "").split(", "), pixels = width * height * depth;
  if (PACKED_TYPES[type]) {
    const [word, ...fields] = PACKED_TYPES[type], channels = fields.length;
    const read = (bytes, index) => {
      const [lowest, bits] = fields[index % channels], most = 2 ** bits - 1;
      return (SCALARS[word].read(bytes, Math.floor(index / channels)) >>> lowest & most) / most;
    };
    return {type: "half", read, count: pixels * channels, channels, order: "RGBA", width, height, full: 1};
  }
  const [name, full] = CHANNEL_TYPES[type] ?? ["uchar"], count = size / SCALARS[name].size;
  return {type: name, read: SCALARS[name].read, count, channels: count / pixels, width, height, full,
          order: /^s?[RGBAx]+$/.test(order) ? order.replace("s", "") : "RGBA"};
}

// With enough digits to tell the value from its neighbours in its type.
function valueText(value, type) {
  if (!SCALARS[type]) return value.toString(16).padStart(2, "0");
  if (Object.is(value, -0)) return "-0";
  if (type === "half") return String(Number(value.toPrecision(5)));
  for (let digits = 6; type === "float" && digits <= 9; digits++)
    if (Math.fround(value.toPrecision(digits)) === value) return String(Number(value.toPrecision(digits)));
  return String(value);
}

function rangeOf(bytes, {read, count}) {
  let least = Infinity, most = -Infinity, notFinite = 0;
  for (let i = 0; i < count; i++) {
    const value = Number(read(bytes, i));
    if (!Number.isFinite(value)) {
      notFinite++;
      continue;
    }
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return {least, most, notFinite};
}

// Alpha is ignored, and what is not finite is magenta.
function paint(canvas, bytes, layout, [black, white], slice) {
  const {read, count, channels, order, width} = layout;
  const height = Math.min(layout.height, 16384);
  const sources = [..."RGB"].map(colour => channels === 1 ? 0 : order.indexOf(colour));
  Object.assign(canvas, {width, height});
  if (!width || !height) return;

  const picture = new ImageData(width, height), data = picture.data;
  const first = slice * width * layout.height * channels;
  for (let pixel = 0, at = first; pixel < width * height && at + channels <= count;
       pixel++, at += channels) {
    let finite = true;
    for (let colour = 0; colour < 3; colour++) {
      const value = sources[colour] < 0 ? black : Number(read(bytes, at + sources[colour]));
      finite &&= Number.isFinite(value);
      data[4 * pixel + colour] = 255 * (value - black) / (white - black || 1);
    }
    if (!finite) data.set([255, 0, 255], 4 * pixel);
    data[4 * pixel + 3] = 255;
  }
  canvas.getContext("2d").putImageData(picture, 0, 0);
}

