// The script of `coelm browse`: it searches the list of constructions, and shows the one that the address names.
// A corpus's text only ever becomes text nodes here, so it is never read as HTML.
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const { rows, countedIn } = JSON.parse(byId("data").textContent);
const all = rows.map(([pattern, kind, uses, domains, examples, fillers, general, open], id) => (
  { id, slots: pattern.split(" "), kind, uses, domains, examples, fillers, general, open, specific: [] }
));
for (const c of all) for (const id of c.general) all[id].specific.push(c.id);
const tags = new Set(all.flatMap((c) => c.open.map((place) => c.slots[place])));
let found = all;

function element(name, attributes, ...children) {
  const node = Object.assign(document.createElement(name), attributes);
  node.append(...children);
  return node;
}
const soft = (text) => element("span", { className: "soft" }, text);
const number = (n) => n.toLocaleString("en");
const pattern = (c) => element("span", { className: "pattern" }, ...c.slots.flatMap((slot, place) => (
  [c.open.includes(place) ? element("span", { className: "open" }, slot) : slot, " "]
)));
const link = (c, ...more) => element("a", { href: `#${c.id}` }, pattern(c), ...more);

// Fill the list with the constructions that fit the query and the filters. Those that hold the query as a phrase come first.
function search() {
  const typed = byId("query").value.replaceAll("’", "'").replace(/(\w)(n't|'(s|m|d|re|ve|ll))\b/gi, "$1 $2");
  const terms = typed.split(/\s+/).filter(Boolean).map((term) => (tags.has(term) ? term : term.toLowerCase()));
  const [kind, domain, phrase] = [byId("kind").value, byId("domain").value, ` ${terms.join(" ")} `];
  // The last word may be half typed, and a tag may be typed in lower case.
  const fits = (slot, term, last) => slot === term || slot === term.toUpperCase() || (last && slot.startsWith(term));
  const rank = (c) => (` ${c.slots.join(" ")} `.includes(phrase) ? 1 + (c.slots.length === terms.length) : 0);
  found = all
    .filter((c) => (!kind || c.kind === kind) && (!domain || c.domains.includes(domain)))
    .filter((c) => terms.every((term, n) => c.slots.some((slot) => fits(slot, term, n === terms.length - 1))))
    .map((c) => [byId("order").value ? c.uses : rank(c), c])
    .sort((a, b) => b[0] - a[0])
    .map(([, c]) => c);
  byId("count").textContent = `${number(found.length)} of ${number(all.length)} constructions`;
  byId("list").replaceChildren();
  showMore();
}

// Add the next page of results to the list, and return the first new link.
function showMore() {
  const list = byId("list"), shown = list.children.length;
  list.append(...found.slice(shown, shown + PAGE).map((c) => element("li", {}, link(c, soft(c.uses ? number(c.uses) : "")))));
  byId("more").hidden = list.children.length === found.length;
  return list.children[shown]?.firstChild;
}

function section(title, items) {
  return items.length ? [element("h3", {}, title), element("ul", {}, ...items.map((item) => element("li", {}, ...item)))] : [];
}

function relatives(title, ids) {
  const commonest = ids.map((id) => all[id]).sort((a, b) => b.uses - a.uses).slice(0, 30);
  return section(commonest.length < ids.length ? `${title} (30 of ${number(ids.length)})` : title, commonest.map((c) => [link(c)]));
}

// Show the construction whose id follows the # in the address, or a hint if there is none.
function open() {
  const c = /^#\d+$/.test(location.hash) && all[location.hash.slice(1)], last = document.querySelector("[aria-current]");
  document.body.classList.toggle("opened", Boolean(c));
  last?.removeAttribute("aria-current");
  if (!c) {
    byId("entry").replaceChildren(soft("Choose a construction. ↑ and ↓ move, Enter opens, Esc goes back."));
    return last?.focus();
  }
  document.querySelector(`#list a[href="#${c.id}"]`)?.setAttribute("aria-current", "true");
  const facts = [c.kind, c.uses && `${number(c.uses)} uses${countedIn && ` in ${countedIn}`}`, c.domains.join(", ")];
  byId("entry").replaceChildren(
    element("h2", {}, pattern(c)),
    element("p", { className: "soft" }, facts.filter(Boolean).join(" · ")),
    ...section("Examples", c.examples.map(([left, text, right]) => [left && `…${left}`, element("mark", {}, text), right && `${right}…`])),
    ...section(countedIn ? "Slot fillers" : "Slot fillers in these examples", Object.entries(c.fillers).map(([place, words]) => [
      element("b", { className: "open" }, `${c.slots[place] ?? place} `),
      ...words.flatMap(([word, count], n) => [`${n ? ", " : ""}${word}`, soft(countedIn ? `\u00a0${number(count)}` : "")]),
    ])),
    ...relatives("More general", c.general),
    ...relatives("More specific", c.specific),
  );
  byId("entry").scrollTop = 0;
  byId("entry").focus();
}

document.addEventListener("keydown", (event) => {
  const [query, target] = [byId("query"), event.target], item = target.closest("#list li");
  if (event.key === "/" && target !== query) query.focus();
  else if (event.key === "Escape" && location.hash) location.hash = "";
  else if (event.key === "Enter" && target === query) byId("list").querySelector("a")?.click();
  else if (event.key === "ArrowDown" && target === query) byId("list").querySelector("a")?.focus();
  else if (event.key === "ArrowDown" && item) (item.nextSibling?.firstChild ?? showMore())?.focus();
  else if (event.key === "ArrowUp" && item) (item.previousSibling?.firstChild ?? query).focus();
  else return;
  event.preventDefault();
});
document.querySelector("form").addEventListener("input", search);
document.querySelector("form").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => showMore().focus());
addEventListener("hashchange", open);
search();
open();
