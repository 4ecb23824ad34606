"use strict";
// Small parts that every page uses. Text goes in as text nodes, never as markup.

const $ = (selector, root = document) => root.querySelector(selector);
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const grouped = number => number.toLocaleString("en");
const plural = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const baseName = path => path.slice(path.lastIndexOf("/") + 1);

/** As in element("a.muted", { href, onclick }, "text"), where the classes and the attributes may be
 *  left out. A tag may start with "svg:". */
function element(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = tag.startsWith("svg:") ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
                                      : document.createElement(tag);
  for (const [name, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (typeof value === "function") made[name] = value;
    else made.setAttribute(name, value);
  }
  if (classes.length) made.classList.add(...classes);
  made.append(...children);
  return made;
}

/** An item of a list of class "messages". `tone` is a class that gives its colour. */
function messageItem({ tone, label, where, text, aside = "" }, onclick) {
  return element("li", { class: tone }, element("button", { onclick },
    element("b", label), where ? element("code", where) : "", text, element("i", aside)));
}

/** The first index of the rising `values` whose value is at least `value`. */
function search(values, value) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether a key is meant for the page's own single-key commands. A menu keeps those that work it. */
function isCommandKey({ key, target, ctrlKey, metaKey, altKey }) {
  return !ctrlKey && !metaKey && !altKey && !$("dialog[open]") &&
    !target.matches("input:not([type=checkbox]), textarea") &&
    !(target.matches("select") && !/^\S$/.test(key)) && !(target.matches("button, a") && key === "Enter");
}

/** Runs `actions[key]`, and keeps that key from the browser. */
function onKeys(node, actions) {
  node.addEventListener("keydown", event => {
    if (!Object.hasOwn(actions, event.key) || !isCommandKey(event)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** `onChange` redraws canvases, which cannot follow the style sheet. Returns a function that switches. */
function themeSwitch(onChange) {
  systemIsDark.addEventListener("change", onChange);
  return () => {
    const { style } = document.documentElement;
    style.colorScheme = style.colorScheme ? "" : systemIsDark.matches ? "light" : "dark";
    onChange();
  };
}
