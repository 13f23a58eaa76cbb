// The menu's mark on the current section, and the copy buttons.
"use strict";

const menu = document.getElementById("site-menu");
const pages = document.querySelector(".pages");
const sections = [...pages.querySelectorAll(".sub")];

// The current section is the last to begin near the top of the window. Those at the end
// of a page cannot get there, so the one that the address names counts while it is in view.
function markCurrent() {
  const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
  const named = sections.find((link) => link.hash === location.hash && top(link) >= 0 && top(link) < innerHeight);
  const current = named ?? sections.findLast((link) => top(link) < 120);
  for (const link of sections) link.ariaCurrent = link === current ? "location" : null;
  if (!current) return;
  const offset = current.offsetTop - pages.scrollTop;
  if (offset < 0 || offset > pages.clientHeight - 40) pages.scrollTop += offset - pages.clientHeight / 2;
}

for (const type of ["scroll", "hashchange", "load"]) addEventListener(type, markCurrent);
menu.addEventListener("change", markCurrent);
document.querySelector("nav").addEventListener("click", (event) => {
  if (event.target.closest("a")) menu.checked = false;
});
document.getElementById("site-query").addEventListener("input", () => (menu.checked = false));

// What one types in a transcript: a line with the prompt, and those that continue it.
const TYPED = {
  "language-console": { entry: /^\$ .*(\n> .*)*/gm, prompt: /^[$>] /gm, blockEnd: "" },
  "language-pycon": { entry: /^>>> .*(\n\.\.\.( .*)?$)*/gm, prompt: /^(>>>|\.\.\.) ?/gm, blockEnd: "\n" },
};

function toCopy(block) {
  const text = block.querySelector("code").textContent;
  const typed = [...block.classList].map((name) => TYPED[name]).find(Boolean);
  if (!typed) return text.trimEnd();
  return text
    .match(typed.entry)
    .map((entry) => entry.replace(typed.prompt, "") + (entry.includes("\n") ? typed.blockEnd : ""))
    .join("\n");
}

for (const block of document.querySelectorAll(".highlight:not(.language-text, .signature)")) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(toCopy(block));
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser refused";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  block.prepend(button);
}
