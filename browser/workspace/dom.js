// Small helpers for the page's elements.

/** Return a copy of what one of the page's `<template>` elements holds. */
export function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

/** Set an element's text. A live region speaks at every change, so the same text is not set twice. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Make a button unavailable without taking the keyboard's focus from it, as `disabled` would. */
export function setAvailable(button, isAvailable) {
  button.setAttribute("aria-disabled", String(!isAvailable));
}

/** Call `action(button)` when an available button with `data-do="name"` is pressed in `parent`. */
export function onPress(parent, name, action) {
  parent.addEventListener("click", (event) => {
    const button = event.target.closest(`[data-do="${name}"]`);
    if (button && button.getAttribute("aria-disabled") !== "true") action(button);
  });
}

/** Have a screen reader say a sentence. */
export function announce(sentence) {
  const line = document.createElement("p");
  line.textContent = sentence;
  document.getElementById("announcements").replaceChildren(line);
}

/** Let the keyboard reach whatever is so wide that it scrolls sideways. */
export function reachWideParts(parent) {
  for (const part of parent.querySelectorAll(".prose, .prose :is(table, pre, .katex-display)")) {
    const scrolls = ["auto", "scroll"].includes(getComputedStyle(part).overflowX);
    if (scrolls && part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
