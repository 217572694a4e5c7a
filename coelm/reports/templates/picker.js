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
    let position = offset;
    for (const [start, end, isFirst] of uses.flatMap(([, parts]) => parts.map((part, n) => [...part, !n])).sort((a, b) => a[0] - b[0])) {
      if (end <= position) continue;
      const mark = element("mark", { tabIndex: -1 }, piece(Math.max(start, position), end));
      paragraph.append(start > position ? piece(position, start) : "", mark);
      if (isFirst) marks.push(mark);
      position = end;
    }
    paragraph.append(piece(position));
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
    marks[current]?.style.removeProperty("outline");
    current = (current + 1) % marks.length;
    marks[current].style.outline = "2px solid var(--c0)";
    marks[current].scrollIntoView({ block: "center" });
  });
});
