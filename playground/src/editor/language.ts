/** OpenCL C for the editor: its colours, its indentation and its completions. Only the compiler judges it. */

import { completeAnyWord, completeFromList, type Completion, ifNotIn } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { clike, shader } from "@codemirror/legacy-modes/mode/clike";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

const words = (text: string): string[] => text.trim().split(/\s+/);
const set = (list: string[]): Record<string, boolean> => Object.fromEntries(list.map((word) => [word, true]));

const BLOCKS = words("case do else for if switch while struct enum union");
const QUALIFIERS = words("kernel global local constant private generic read_only write_only read_write");
const KEYWORDS = [
  ...BLOCKS,
  ...QUALIFIERS,
  ...words("break const continue default extern goto inline restrict return sizeof static typedef volatile"),
];
const NUMBERS = words("char uchar short ushort int uint long ulong half float double");
const TYPES = [
  ...NUMBERS.flatMap((name) => ["", 2, 3, 4, 8, 16].map((count) => `${name}${count}`)),
  ...words(`void bool signed unsigned size_t ptrdiff_t sampler_t event_t image1d_t image2d_t image3d_t
    image1d_array_t image2d_array_t atomic_int atomic_uint`),
];
const CONSTANTS = words(`true false NULL CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE CLK_ADDRESS_CLAMP_TO_EDGE
  CLK_ADDRESS_REPEAT CLK_FILTER_NEAREST CLK_FILTER_LINEAR CLK_NORMALIZED_COORDS_TRUE M_PI_F INFINITY NAN FLT_MAX
  INT_MAX INT_MIN UINT_MAX`);
const FUNCTIONS = words(`get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups
  get_work_dim barrier mem_fence printf atomic_add atomic_sub atomic_inc atomic_dec atomic_min atomic_max atomic_xchg
  atomic_cmpxchg abs min max clamp mix step smoothstep select popcount clz rotate mad fma fabs fmin fmax fmod floor ceil
  round sqrt rsqrt pow exp exp2 log log2 sin cos tan atan2 hypot dot cross length distance normalize read_imagef
  read_imageui write_imagef write_imageui get_image_width get_image_height work_group_reduce_add`);

export const openCl = StreamLanguage.define(
  clike({
    name: "opencl",
    keywords: set([...KEYWORDS, ...QUALIFIERS.map((word) => `__${word}`), "__attribute__"]),
    blockKeywords: set(BLOCKS),
    types: set(TYPES),
    builtin: set(FUNCTIONS),
    atoms: set(CONSTANTS),
    hooks: {
      "#": (stream: { match(pattern: RegExp): unknown }) => (stream.match(/^\s*\w+/) ? "meta" : false),
    },
  }),
);

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.meta], class: "syntax-keyword" },
  { tag: [tags.typeName, tags.propertyName], class: "syntax-type" },
  { tag: tags.standard(tags.variableName), class: "syntax-function" },
  { tag: [tags.number, tags.atom, tags.bool], class: "syntax-number" },
  { tag: tags.string, class: "syntax-string" },
  { tag: tags.comment, class: "syntax-comment" },
]);

const completions = Object.entries({
  keyword: KEYWORDS,
  type: TYPES,
  constant: CONSTANTS,
  function: FUNCTIONS,
}).flatMap(([type, labels]) => labels.map((label): Completion => ({ label, type })));

const OPEN_CL: Extension = [
  openCl,
  [completeFromList(completions), completeAnyWord].map((source) => {
    return openCl.data.of({ autocomplete: ifNotIn(["comment", "string", "number"], source) });
  }),
];

export function languageOf(file: string): Extension {
  if (/\.toml$/i.test(file)) return StreamLanguage.define(toml);
  return /\.(comp|glsl|hlsl|slang|wgsl)$/i.test(file) ? StreamLanguage.define(shader) : OPEN_CL;
}
