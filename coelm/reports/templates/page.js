// Every page has this script, which explains the tags in its patterns from the glossary.
// A corpus's text only ever becomes text nodes in our scripts, so it is never read as HTML.
const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const meanings = new Map([...document.querySelectorAll("[data-terms] dt")].map((term) => [term.textContent, term.nextSibling.textContent]));

function element(name, attributes, ...children) {
  const node = Object.assign(document.createElement(name), attributes);
  node.append(...children);
  return node;
}

// Return a pattern as nodes, in which each tag carries its meaning. A relation counts only in an arrow or a condition.
function explained(pattern) {
  const pieces = pattern.split(/(-[LR]RB-|\b[A-Z]+\b\$?|(?<=(?:^|\s)[!?]?-(?:[\w:]+\|)*|deprel!?="(?:[\w:]+\|)*)[a-z]+)/);
  return pieces.map((piece, place) => (
    place % 2 && meanings.has(piece) ? element("abbr", { title: meanings.get(piece), className: "open" }, piece) : piece
  ));
}

addEventListener("DOMContentLoaded", () => {
  for (const node of document.querySelectorAll(".pattern, rt")) {
    if (!node.children.length) node.replaceChildren(...explained(node.textContent));
  }
});
// A phone can't point at a tag, so a tap shows its meaning at the foot of the screen.
addEventListener("click", ({ target }) => {
  const tag = !target.closest("a") && target.closest("abbr");
  byId("hint").hidden = !tag;
  if (tag) byId("hint").textContent = `${tag.textContent}: ${tag.title}`;
});

// Set some controls from the address, and write every change back to it, so that a view can be bookmarked.
function keepInAddress(ids) {
  for (const control of ids.map(byId)) {
    const stored = new URL(location).searchParams.get(control.id), isBox = control.type === "checkbox";
    if (stored !== null) control[isBox ? "checked" : "value"] = stored;
    control.addEventListener("input", () => {
      const address = new URL(location), value = isBox ? control.checked && "yes" : control.value;
      if (value) address.searchParams.set(control.id, value);
      else address.searchParams.delete(control.id);
      history.replaceState(null, "", address);
    });
  }
}
