// Small helpers for the page's elements.

/** Return a copy of what one of the page's `<template>` elements holds. */
export function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

/** Set an element's text if that differs, since a live region speaks at every change. */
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

/** Have Tab stop at whatever is so wide that it scrolls sideways, and at no other formula. */
export function reachWideParts(parent) {
  const selector = ".preview .prose, .prose table, .formula:is(.displayed, .long)";
  const parts = [...parent.querySelectorAll(selector)];
  const wide = new Set(parts.filter((part) => part.scrollWidth > part.clientWidth));
  for (const part of parts) {
    if (wide.has(part)) part.tabIndex = 0;
    else part.removeAttribute("tabindex");
  }
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
