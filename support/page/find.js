// Searching: a box, a count, and steps both ways.

const escapedForPattern = text => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** What a search looks for: the text, in any case unless it has a capital, or /an expression/. */
function patternOf(text) {
  const [, expression, flag] = /^\/(.+)\/(i?)$/.exec(text) ?? [];
  try {
    if (expression) return new RegExp(expression, `gm${flag}`);
  } catch {
    // Such as /* a comment */, which is text after all.
  }
  return new RegExp(escapedForPattern(text), text === text.toLowerCase() ? "gi" : "g");
}

/** The [start, end] of each match that is not empty. */
const matchesIn = (text, pattern) =>
  [...text.matchAll(pattern)].filter(([found]) => found).map(({ 0: found, index }) => [index, index + found.length]);

/** Which of the rising `places` comes after `place` (direction 1), before it (-1), or at or after it
 *  (0). It goes round at the ends. */
function stepAmong(places, place, direction) {
  const index = search(places, place);
  return (index + (direction < 0 ? places.length - 1 : direction && places[index] === place)) % places.length;
}

/** A count, with buttons that call `onStep` with -1 or 1. */
class Stepper {
  constructor(noun, onStep) {
    this.output = element("output");
    this.buttons = [["↑", "Previous", -1], ["↓", "Next", 1]].map(([sign, word, direction]) =>
      element("button", { title: `${word} ${noun}`, "aria-label": `${word} ${noun}`, onclick: () => onStep(direction) }, sign));
    this.root = element("span.stepper", this.output, ...this.buttons);
    this.show(-1, 0, "");
  }

  /** Says "3 of 12", or `otherwise` if `index` is none of them. */
  show(index, count, otherwise) {
    this.output.value = index >= 0 && index < count ? `${grouped(index + 1)} of ${grouped(count)}` : otherwise;
    for (const button of this.buttons) button.disabled = !count;
  }
}

/** Fills `root`. `onChange()` hears of a new `pattern`, which is undefined for an empty box. */
class Finder {
  constructor(root, { label, onChange, onStep, onLeave }) {
    this.stepper = new Stepper("match", onStep);
    this.input = element("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: false,
                                    autocomplete: "off" });
    this.input.oninput = () => {
      this.pattern = this.input.value ? patternOf(this.input.value) : undefined;
      onChange();
    };
    this.input.onkeydown = event => {
      if (event.key === "Enter") onStep(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape") onLeave();
      else return;
      event.preventDefault();
    };
    root.classList.add("finder");
    root.append(this.input, this.stepper.root);
  }

  set text(text) {
    this.input.value = text;
    this.input.oninput();
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  /** `index` is the match that the reader is at, or -1. */
  show(index, count, noMatch = "No match") {
    this.input.ariaInvalid = Boolean(this.pattern) && !count;
    this.stepper.show(index, count, count ? `${grouped(count)} found` : this.pattern ? noMatch : "");
  }
}
