import assert from "node:assert/strict";
import { test } from "node:test";

import { RepeatGuard } from "../../seqlab/ui/static/repeat-guard.js";

function createClick(timeStamp, clientX = 100) {
  return { timeStamp, clientX, clientY: 300 };
}

/** Returns a guard after a click on Save at time 0, whose result is displayed at `displayTime`. */
function createArmedGuard(displayTime) {
  const guard = new RepeatGuard();
  guard.acceptInput(createClick(0));
  guard.arm();
  guard.recordDisplay(displayTime);
  return guard;
}

test("a repeated click is rejected until the sentence has been displayed for 500 ms", () => {
  const guard = createArmedGuard(3000);
  assert.equal(guard.acceptInput(createClick(2000)), false);
  assert.equal(guard.acceptInput(createClick(3499, 110)), false);
  assert.equal(guard.acceptInput(createClick(3500)), true);
});

test("a click elsewhere or a key is accepted at once, and ends the guard", () => {
  for (const input of [createClick(10, 200), { timeStamp: 10, key: "Enter" }]) {
    const guard = createArmedGuard(50);
    assert.equal(guard.acceptInput(input), true);
    assert.equal(guard.acceptInput(createClick(20)), true);
  }
});
