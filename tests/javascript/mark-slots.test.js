import assert from "node:assert/strict";
import { test } from "node:test";
import { assignSlots } from "../../seqlab/ui/static/mark-slots.js";

/** @param {FigureMark[]} marks */
function countSlots(marks) {
  return new Set(assignSlots(marks).map((mark) => mark.slot)).size;
}

/** @param {number} step */
function createMark(step) {
  return { x: 1, y: 2, first_step: step, last_step: step };
}

test("marks that replace each other share a slot", () => {
  assert.equal(countSlots([createMark(0), createMark(1), createMark(2)]), 1);
});

test("marks that are visible together have different slots", () => {
  const permanentMark = { x: 1, y: 2 };
  const marks = [
    createMark(1),
    createMark(1),
    { ...createMark(1), x: 5 },
    { ...createMark(0), last_step: 1 },
    permanentMark,
    permanentMark,
  ];
  assert.equal(countSlots(marks), marks.length);
});
