// The script of the explorer: it searches the list of constructions, and shows the one that the address names.
const PAGE = 100;
const { rows, countedIn, lists, lemmas } = JSON.parse(byId("data").textContent);
const all = rows.map((row, id) => ({
  uses: 0, byDomain: {}, domains: [], examples: [], fillers: {}, general: [], specific: [], ...row, id,
  slots: row.pattern.split(" "),
  // A search looks at these, which for a named construction are the words of its name, title and meaning.
  terms: (row.name ? `${row.name} ${row.name.replaceAll("-", " ")} ${row.title ?? ""} ${row.meaning ?? ""}`.toLowerCase().replace(/[",.:?]/g, "") : row.pattern.replace(/\{(\S+?)\}/g, "$1")).split(" "),
}));
for (const c of all) for (const id of c.general) all[id].specific.push(c.id);
let found = all;

const soft = (text) => element("span", { className: "soft" }, text);
const percent = (share) => `${Math.round(100 * share)}%`;
const pattern = (text) => element("span", { className: "pattern" }, ...explained(text), " ");
const heading = (c) => (c.name ? element("span", {}, element("b", {}, c.title ?? c.name), " ", soft(c.title ? `${c.name} ` : "")) : pattern(c.pattern));
const link = (c, ...more) => element("a", { href: `#${c.id}` }, heading(c), ...more);

// Return a construction's uses in the domain that the list is sorted by or narrowed to, or else in all.
function uses(c) {
  const domain = byId("order").value.slice("uses:".length) || byId("domain").value;
  return domain && Object.keys(c.byDomain).length ? c.byDomain[domain] ?? 0 : c.uses;
}

// Fill the list with the constructions that fit the query and the filters. Those that hold the query as a phrase come first.
function search() {
  const typed = byId("query").value.replaceAll("’", "'").replace(/(\w)(n't|'(s|m|d|re|ve|ll))\b/gi, "$1 $2").replace(/[{}]/g, "");
  const terms = typed.split(/\s+/).filter(Boolean);
  const [kind, domain, phrase] = [byId("kind").value, byId("domain").value, ` ${terms.join(" ")} `.toLowerCase()];
  // The last word may be half typed, and a tag may be typed in lower case.
  const fits = (own, term, last) => own === term.toUpperCase() || (!meanings.has(term) || term === term.toLowerCase()) && (last ? own.startsWith(term.toLowerCase()) : own === term.toLowerCase()) || own === term;
  const forms = (term) => [term, ...(Object.hasOwn(lemmas, term.toLowerCase()) ? lemmas[term.toLowerCase()] : [])];
  const rank = (c) => (` ${c.terms.join(" ")} `.toLowerCase().includes(phrase) ? 1 + (c.terms.length === terms.length || ` ${c.name} ` === phrase) : 0);
  found = all
    .filter((c) => (!kind || c.kind === kind) && (!domain || c.domains.includes(domain)) && !(byId("new").checked && c.portrait?.known_as))
    .filter((c) => terms.every((term, n) => c.terms.some((own) => fits(own, term, n === terms.length - 1) || forms(term).includes(own))))
    .map((c) => [byId("order").value ? uses(c) : rank(c), c])
    .sort((a, b) => b[0] - a[0])
    .map(([, c]) => c);
  byId("count").textContent = `${number(found.length)} of ${number(all.length)} constructions`;
  byId("list").replaceChildren();
  showMore();
}

// Add the next page of results to the list, and return the first new link.
function showMore() {
  const list = byId("list"), shown = list.children.length;
  list.append(...found.slice(shown, shown + PAGE).map((c) => element("li", {}, link(c, soft(c.uses ? number(uses(c)) : "")))));
  byId("more").hidden = list.children.length === found.length;
  return list.children[shown]?.firstChild;
}

// Return how far a named construction's counts can be trusted.
function accuracy(c) {
  if (c.precision === undefined) return "Its accuracy has not been measured.";
  const recall = c.recall === undefined ? "" : ` Recall ${percent(c.recall)}: so many of its uses were found.`;
  return `Precision ${percent(c.precision)}: so many of its matches were right.${recall} ${c.measured ?? ""}`;
}

// Return a line for each tag and each word list in some patterns, which says what it stands for.
function key(patterns) {
  const text = patterns.join(" "), tags = explained(text).filter((piece) => piece.title).map((tag) => tag.textContent);
  const names = [...text.matchAll(/@([\w-]+)/g)].map(([, name]) => name).filter((name) => Object.hasOwn(lists, name));
  return [
    ...[...new Set(tags)].map((tag) => [element("b", {}, tag), ` is ${meanings.get(tag)}`]),
    ...[...new Set(names)].map((name) => [element("b", {}, `@${name}`), ` is one of: ${lists[name].join(", ")}`]),
  ];
}

function section(title, items) {
  return items.length ? [element("h3", {}, title), element("ul", {}, ...items.map((item) => element("li", {}, ...item)))] : [];
}

// Return an induced entry's forms, how it varies, and what it is known as.
function portrait(p) {
  if (!p) return [];
  const ways = { inflected: "in another form than the commonest", passive: "passive", reordered: "in another order", interrupted: "with other words in between" };
  return [
    ...section("Meaning", p.known_as ? [[`It ${p.relation} `, element("b", {}, p.known_as), `: ${p.meaning}`]] : []),
    ...section("Commonest forms", (p.forms?.split("; ") ?? []).map((form) => [form])),
    ...section(`How ${p.sampled} sampled uses vary`, p.sampled ? Object.entries(ways).map(([way, words]) => [`${percent(p[way])} ${words}`]) : []),
  ];
}

function relatives(title, ids) {
  const commonest = ids.map((id) => all[id]).sort((a, b) => b.uses - a.uses).slice(0, 30);
  return section(commonest.length < ids.length ? `${title} (30 of ${number(ids.length)})` : title, commonest.map((c) => [link(c)]));
}

// Show the construction whose id, name or pattern follows the # in the address, or a hint if there is none.
function open() {
  const wanted = decodeURIComponent(location.hash.slice(1));
  const c = /^\d+$/.test(wanted) ? all[wanted] : all.find((each) => (each.name ?? each.pattern) === wanted);
  const last = document.querySelector("#list [aria-current]");
  document.body.classList.toggle("opened", Boolean(c));
  last?.removeAttribute("aria-current");
  if (!c) {
    byId("entry").replaceChildren(soft("Choose a construction. ↑ and ↓ move, Enter opens, Esc goes back."));
    return last?.focus();
  }
  document.querySelector(`#list a[href="#${c.id}"]`)?.setAttribute("aria-current", "true");
  const facts = [c.type ?? c.kind, c.uses && `${number(c.uses)} uses${countedIn && ` in ${countedIn}`}`, c.domains.join(", ")];
  byId("entry").replaceChildren(
    element("h2", {}, heading(c)),
    element("p", {}, c.meaning ?? ""),
    element("p", { className: "soft" }, facts.filter(Boolean).join(" · ")),
    c.name ? element("p", { className: "soft" }, accuracy(c)) : "",
    ...[byId("entry").dataset.hits].filter(Boolean).map((address) => element("p", {}, element("a", { href: `${address}&q=${encodeURIComponent(c.name ?? c.pattern)}` }, "See its hits in the corpus"))),
    ...portrait(c.portrait),
    ...section("Roles", Object.entries(c.roles ?? {}).map(([role, meaning]) => [element("b", {}, role), `: ${meaning}`])),
    ...section("How to read it", c.name ? [] : key([c.pattern])),
    ...section("Examples", c.examples.map(([left, text, right]) => [left && `…${left}`, element("mark", {}, text), right && `${right}…`])),
    ...section("Not this construction", (c.near_misses ?? []).map((sentence) => [sentence])),
    ...section("Uses by domain", Object.entries(c.byDomain).map(([domain, count]) => [`${domain} `, soft(number(count))])),
    ...section("Slot fillers", Object.entries(c.fillers).map(([place, words]) => [
      element("b", { className: "open" }, `${c.slots[place] ?? place} `),
      ...words.flatMap(([word, count], n) => [`${n ? ", " : ""}${word}`, soft(countedIn ? `\u00a0${number(count)}` : "")]),
    ])),
    ...relatives("More general", c.general),
    ...relatives("More specific", c.specific),
    ...section("Patterns", (c.patterns ?? []).map((text) => [pattern(text)])),
    ...section("Exceptions", (c.unless ?? []).map((text) => [pattern(text)])),
    ...section("How to read them", key([...c.patterns ?? [], ...c.unless ?? []])),
  );
  byId("entry").scrollTop = 0;
  byId("entry").focus();
}

document.addEventListener("keydown", (event) => {
  const [query, target] = [byId("query"), event.target], item = target.closest("#list li");
  if (event.key === "/" && !target.closest("input, textarea")) query.focus();
  else if (event.key === "Escape" && location.hash) location.hash = "all";
  else if (event.key === "Enter" && target === query) byId("list").querySelector("a")?.click();
  else if (event.key === "ArrowDown" && target === query) byId("list").querySelector("a")?.focus();
  else if (event.key === "ArrowDown" && item) (item.nextSibling?.firstChild ?? showMore())?.focus();
  else if (event.key === "ArrowUp" && item) (item.previousSibling?.firstChild ?? query).focus();
  else return;
  event.preventDefault();
});
keepInAddress(["query", "kind", "domain", "order", "new"]);
byId("filters").addEventListener("input", search);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => showMore().focus());
addEventListener("hashchange", open);
search();
open();
