// Shows all uses of the one construction that the reader picks, also those that overlap others.
addEventListener("DOMContentLoaded", () => {
  const sections = [...document.querySelectorAll("section")].map((node) => ({ node, ...JSON.parse(node.querySelector("script").textContent) }));
  const about = new Map(sections.flatMap((section) => section.about.map(([name, ...facts]) => [name, facts])));
  const counts = new Map();
  for (const { uses } of sections) for (const [label] of uses) counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const [label, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    byId("picked").append(element("option", { value: label }, `${about.get(label)?.[0] || label} (${number(count)})`));
  }
  let marks = [], current = -1;

  // Return a section's text with these uses marked. Offsets count characters, and not halves of them as strings do here.
  function marked({ text, offset }, uses) {
    const characters = [...text], paragraph = element("p", { className: "only" });
    const piece = (start, end) => characters.slice(start - offset, end && end - offset).join("");
    // Uses may lie inside each other, so the text is cut at every edge, and each use is the list of its pieces.
    const edges = [...new Set([offset, ...uses.flatMap(([, parts]) => parts.flat())])].sort((a, b) => a - b);
    const own = uses.map(() => []);
    for (const [place, start] of edges.entries()) {
      const holders = own.filter((_, use) => uses[use][1].some(([first, end]) => first <= start && start < end));
      const words = piece(start, edges[place + 1]), mark = element("mark", { className: holders.length > 1 ? "inner" : "" }, words);
      paragraph.append(holders.length ? mark : words);
      for (const holder of holders) holder.push(mark);
    }
    marks.push(...own);
    return paragraph;
  }

  byId("picked").addEventListener("input", ({ target: { value: label } }) => {
    [marks, current] = [[], -1];
    for (const section of sections) {
      const uses = section.uses.filter(([own]) => own === label), usual = section.node.querySelector(".usual");
      section.node.hidden = Boolean(label) && !uses.length;
      section.node.querySelector(".only")?.remove();
      usual.hidden = Boolean(label);
      if (uses.length) usual.before(marked(section, uses));
      for (const card of section.node.querySelectorAll("[data-label]")) card.hidden = Boolean(label) && card.dataset.label !== label;
    }
    const [title, meaning, precision] = about.get(label) ?? [];
    const trust = precision == null ? "" : ` About ${Math.round(100 * precision)}% of its matches were right when we measured them.`;
    byId("about").replaceChildren(element("b", {}, ...(title ? [title] : explained(label))), meaning ? `: ${meaning}` : "", trust);
    byId("about").hidden = byId("next").hidden = !label;
    byId("uses").textContent = label && `${number(counts.get(label))} ${counts.get(label) > 1 ? "uses" : "use"}`;
  });
  byId("next").addEventListener("click", () => {
    for (const mark of marks[current] ?? []) mark.classList.remove("current");
    current = (current + 1) % marks.length;
    for (const mark of marks[current]) mark.classList.add("current");
    marks[current][0].scrollIntoView({ block: "center" });
  });
  keepInAddress(["picked"]);
  if (byId("picked").value) byId("picked").dispatchEvent(new Event("input"));
});
