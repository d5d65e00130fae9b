// Keyboard shortcuts.

/**
 * Whether a control needs a key for itself. A slider and a choice need the arrows, and a box needs the space bar. A button
 * has Enter, so the space bar still plays and pauses there.
 * @param {EventTarget | null} target
 * @param {string} key
 */
function needs(target, key) {
  if (!(target instanceof HTMLInputElement)) return false;
  return key === " "
    ? ["checkbox", "file"].includes(target.type)
    : key.startsWith("arrow") && ["range", "radio"].includes(target.type);
}

/** @param {Record<string, () => void>} actions By each key's name in lower case. */
export function bindKeys(actions) {
  /** @param {KeyboardEvent} event */
  const actionOf = (event) => {
    const key = event.key.toLowerCase();
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]");
    return isTaken || needs(event.target, key) || !Object.hasOwn(actions, key) ? undefined : actions[key];
  };
  addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (action) event.preventDefault();
    action?.();
  });
  // Some browsers press a button when the space bar comes up.
  addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
  // A control that was used with a pointer gives up the focus, so that it keeps no key.
  addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}
