// The two side panels, which on a small screen slide over the picture one at a time, and the dialog about the page.

import { find } from "./dom.js";

/** @param {string} [id] The panel to show. Any other is closed. */
export function showPanel(id) {
  for (const panel of document.querySelectorAll(".panel")) panel.classList.toggle("shown", panel.id === id);
  // The backdrop takes the tap that closes a panel, so that it never reaches a body.
  find("backdrop", HTMLElement).hidden = id === undefined;
}

export function bindPanels() {
  const dialog = find("introduction", HTMLDialogElement);
  for (const button of document.querySelectorAll("button")) {
    const { panel } = button.dataset;
    if (panel !== undefined) button.addEventListener("click", () => showPanel(panel || undefined));
    if (button.classList.contains("explain")) button.addEventListener("click", () => dialog.showModal());
  }
  find("backdrop", HTMLElement).addEventListener("click", () => showPanel());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
}
