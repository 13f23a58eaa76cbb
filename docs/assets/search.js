// Search. The build lists the site's places in places.js (see tools/places.py).
// That is a script and not JSON, so that it also loads from file://.
"use strict";

const KINDS = ["page", "section", "step", "option", "row"]; // of one name, the best first
const MOST_HITS = 30;
const box = document.getElementById("site-query");
const panel = document.getElementById("site-hits");
let places; // undefined while they load, and null if they cannot

// The words of a text, in one spelling: "Equation 6′" is the one word eq6'.
function words(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "") // accents
    .toLowerCase()
    .replace(/([iy])z(?=[aei])/g, "$1s") // American spellings
    .replace(/\((\d[\d.]*)\)/g, "$1")
    .replace(/[′’‘`ʹ]| ?\bprime\b/g, "'")
    .replace(/["”]/g, "''")
    .replace(/^''(.*)''$/, "$1")
    .replace(/\b(?:equations?|eqn?s?)(?![a-z])/g, "eq")
    .replace(/\beq[.\s(_-]*(?=\d)/g, "eq")
    .replace(/\balgo?(?![a-z])/g, "algorithm ");
  return plain.match(/(?:eq)?\d+(?:\.\d+)?'*|\p{L}[\p{L}\d]*/gu) ?? [];
}

// A name without its case and separators, so that lnAdd is ln_add.
function key(name) {
  return words(name).join("").replace(/^the/, "");
}

function loadPlaces(loaded) {
  places = loaded;
  if (!panel.hidden) show(box.value);
}

function prepared(place) {
  place.keys ??= place.names.map(key);
  place.titleWords ??= words(place.title);
  place.textWords ??= words(place.text);
  return place;
}

// Best is one of the place's names, then the start of one, then words of a section.
function score(place, query) {
  const rank = KINDS.indexOf(place.kind);
  const exact = place.keys.findIndex((name) => name === query.key || name === "eq" + query.key);
  if (exact >= 0) {
    const wantedOption = query.name.startsWith("-") && place.kind === "option";
    const asTyped = place.names.includes(query.name);
    return 2000 - 10 * rank - exact + (wantedOption ? 100 : 0) + (asTyped ? 5 : 0);
  }
  if (place.kind !== "row" && place.keys.some((name) => name.startsWith(query.key))) {
    return 1000 - rank;
  }
  if (place.kind !== "page" && place.kind !== "section") return 0;
  let total = place.text.toLowerCase().includes(query.text.toLowerCase()) ? 10 : 0;
  for (const stem of query.stems) {
    const numbered = /\d/.test(stem); // Eq. 6 is not the start of Eq. 6′
    const matches = (word) => (numbered ? word === stem : word.startsWith(stem));
    const inTitle = place.titleWords.some(matches);
    const times = place.textWords.filter(matches).length;
    if (!inTitle && !times) return 0;
    total += (inTitle ? 8 : 0) + Math.log(1 + times);
  }
  return total;
}

function find(text) {
  const name = text.match(/^--[\w-]+|^\w+(?= ?=)/)?.[0] ?? text; // an option, without its value
  const stems = words(text).map((word) => word.replace(/(.{4,}?)(?:s|e|ed|ing|ion)$/, "$1"));
  const query = { text, name, stems, key: key(name) };
  if (!query.key) return [];
  return places
    .map((place) => ({ place, score: score(prepared(place), query) }))
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_HITS)
    .map((hit) => hit.place);
}

// Whatever is shown goes in as text, never as HTML.
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function excerpt(place, text) {
  const at = place.keys.includes(key(text)) ? 0 : place.text.toLowerCase().indexOf(text.toLowerCase());
  const start = at > 60 ? place.text.lastIndexOf(" ", at - 40) + 1 : 0;
  const end = start + 160;
  return (start ? "… " : "") + place.text.slice(start, end) + (end < place.text.length ? " …" : "");
}

function hitLink(place, text) {
  const link = Object.assign(document.createElement("a"), { href: place.url });
  link.append(element("b", place.title), element("small", place.page), element("span", excerpt(place, text)));
  return link;
}

// The hits lie over the page, which so keeps its position.
function show(typed) {
  const text = typed.trim();
  if (box.value !== typed) box.value = typed;
  panel.hidden = !text;
  document.querySelector("main").inert = !panel.hidden;
  const hits = text && places ? find(text) : [];
  let status = hits.length ? `Best matches for “${text}”` : `Nothing matches “${text}”.`;
  if (places === undefined) status = "The index is loading.";
  if (places === null) status = "The index could not be loaded.";
  const line = Object.assign(element("p", status), { role: "status" });
  panel.replaceChildren(line, ...hits.map((place) => hitLink(place, text)));
  panel.scrollTop = 0;
}

// A search is one entry in the history: Back leads from a hit to it, and from it to the page.
function search() {
  show(box.value);
  const change = history.state ? "replaceState" : "pushState";
  history[change]({ query: box.value }, "");
}

function leave() {
  show("");
  if (!history.state) return;
  history.replaceState(null, ""); // so that a second Escape goes no further
  history.back();
}

function restore() {
  show(history.state?.query ?? "");
}

box.addEventListener("input", search);
addEventListener("popstate", restore);
addEventListener("pageshow", (event) => event.persisted && restore());
if (box.value) search(); // typed before this script ran
else restore();

addEventListener("keydown", (event) => {
  if (panel.hidden || event.isComposing) return;
  const stops = [box, ...panel.querySelectorAll("a")];
  const here = stops.indexOf(document.activeElement);
  if (event.key === "Escape") leave();
  else if (event.key === "Enter" && here === 0) stops[1]?.click();
  else if (event.key === "ArrowDown") stops[here + 1]?.focus();
  else if (event.key === "ArrowUp") stops[here - 1]?.focus();
  else return;
  event.preventDefault();
});

// A link to a place on this page loads nothing, so what covers the page is closed here.
document.querySelector("nav").addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || !event.target.closest("a, label")) return;
  // A link to the present address adds no entry, and would bring this one's search back.
  if (event.target.closest("a")?.href === location.href) history.replaceState(null, "");
  show("");
  box.blur();
});
