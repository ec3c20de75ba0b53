// Lets Vega update an SVG element at a new step, which is faster than replacing the element.

/**
 * Return a copy of `spec` that joins marks to elements by `slot`, and stacks them by `index`.
 * @param {LayeredSpec} spec
 */
export function joinBySlot(spec) {
  const channels = { key: { field: "slot" }, order: { field: "index", type: "quantitative" } };
  const layer = spec.layer.map((item) => ({
    ...item,
    encoding: { ...item.encoding, ...channels },
  }));
  return { ...spec, layer };
}

/**
 * Return a copy of `marks` in which each has its `index` and a `slot`.
 * Marks share a slot if they have the same position, and each is visible at one step of its own.
 * @param {FigureMark[]} marks
 */
export function assignSlots(marks) {
  /** How many marks each step has at each position. @type {Map<string, number>} */
  const counts = new Map();
  return marks.map((mark, index) => {
    const { x, y, first_step: step } = mark;
    if (step === undefined || step !== mark.last_step) return { ...mark, index, slot: `${index}` };
    const countKey = `${x} ${y} ${step}`;
    const count = counts.get(countKey) ?? 0;
    counts.set(countKey, count + 1);
    return { ...mark, index, slot: `${x} ${y} ${count}` };
  });
}
