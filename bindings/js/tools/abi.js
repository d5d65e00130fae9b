// Turns the C header into TypeScript: its functions, its enums, and the layout of its structs in wasm32.

/** @typedef {{ type: string, size: number, align: number }} Type */
/** @typedef {{ type: string, offset: number, flag?: number, length?: number, counted?: true }} Field */

const POINTER = { type: "pointer", size: 4, align: 4 };
const HANDLES = ["sw2_body", "sw2_shape", "sw2_joint"];

/** @type {(name: string) => string} */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @type {(offset: number, align: number) => number} */
const aligned = (offset, align) => Math.ceil(offset / align) * align;

/**
 * The items of a list of members or parameters. A callback counts as a plain pointer.
 * @param {string} list
 * @param {string} separator
 */
function declarations(list, separator) {
  return list
    .replace(/\w+ \(\*(\w+)\)\([^)]*\)/g, "void *$1")
    .split(separator)
    .map((item) => item.match(/(\w+) (\**)(\w+)(?:\[(\d+)\])?\s*$/))
    .filter((match) => match !== null)
    .map(([, type = "", stars, name = "", length]) => ({ type, isPointer: Boolean(stars), name, length }));
}

/**
 * Lays out a struct. A `has_x` becomes the flag of `x`, and a `_count` makes the pointer before it an array.
 * @param {string} members
 * @param {Map<string, Type>} types
 */
function layOut(members, types) {
  /** @type {Record<string, Field>} */
  const fields = {};
  let [size, align] = [0, 1];
  /** @type {number | undefined} */
  let flag;
  /** @type {[Field, string] | undefined} */
  let array;
  for (const { type, isPointer, name, length } of declarations(members, ";")) {
    const own = isPointer ? POINTER : types.get(type);
    if (!own) throw new Error(`The header has a field of the unknown type ${type}.`);
    const offset = aligned(size, own.align);
    [size, align] = [offset + own.size * Number(length ?? 1), Math.max(align, own.align)];
    if (name.startsWith("has_")) {
      flag = offset;
    } else if (array && name.endsWith("_count")) {
      Object.assign(array[0], { type: types.get(array[1])?.type, counted: true });
    } else if (name !== "struct_size") {
      const field = { type: own.type, offset, flag, length: length ? Number(length) : undefined };
      [fields[camelCase(name)], flag, array] = [field, undefined, isPointer ? [field, type] : undefined];
    }
  }
  return { size: aligned(size, align), align, fields };
}

/** @param {string} header */
export function translate(header) {
  const text = header.replace(/\/\/ END DECLARATIONS.*/s, "").replace(/\/\/.*/g, "");
  const sizes = { bool: 1, float: 4, double: 8, int32_t: 4, uint32_t: 4, size_t: 4, uint64_t: 8 };
  const types = new Map(Object.entries(sizes).map(([type, size]) => [type, { type, size, align: size }]));

  /** @type {Record<string, string[]>} */
  const enums = {};
  for (const [, body = "", name = ""] of text.matchAll(/typedef enum \{([^}]*)\} (\w+);/g)) {
    const prefix = new RegExp(`^(${name.replace("_kind", "")}|sw2)_`);
    enums[name] = [];
    for (const [, constant = "", value] of body.matchAll(/(\w+) = (\d+)/g)) {
      enums[name][Number(value)] = constant.toLowerCase().replace(prefix, "");
    }
    types.set(name, { type: name, size: 4, align: 4 });
  }

  /** @type {Record<string, object>} */
  const structs = {};
  for (const [, members = "", name = ""] of text.matchAll(/typedef struct \{([^}]*)\} (\w+);/g)) {
    const { size, align, fields } = layOut(members, types);
    structs[name] = { size, fields };
    types.set(name, { type: name, size, align });
  }

  // A struct is passed and returned through a pointer, unless it is a handle, which is one 64-bit integer.
  /** @type {(type: string, isPointer: boolean) => string} */
  const passed = (type, isPointer) => (!isPointer && [...HANDLES, "uint64_t"].includes(type) ? "bigint" : "number");
  const functions = [...text.matchAll(/(\w+) (\*?)(sw2_\w+)\(([^;]*)\);/g)].map(([, type = "", star, name, list]) => {
    const parameters = declarations(list ?? "", ",").map(
      (item) => `${item.name}: ${passed(item.type, item.isPointer)}`,
    );
    const isIndirect = !star && type in structs && !HANDLES.includes(type);
    if (isIndirect) parameters.unshift("out: number");
    return `  ${name}(${parameters.join(", ")}): ${isIndirect ? "void" : passed(type, Boolean(star))};`;
  });

  return `// tools/abi.js writes this file from the C header.
/** @internal */
export interface Functions {\n${functions.join("\n")}\n}
/** @internal */
export const ENUMS = ${JSON.stringify(enums)} as const;
/** @internal */
export const STRUCTS = ${JSON.stringify(structs)} as const;
`;
}
