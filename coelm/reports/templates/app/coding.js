// Changes go to the server one after the other. A verdict shows only once it is on disk.
let queue = Promise.resolve(), unsaved = 0;

function save(row, column, value) {
  unsaved += 1;
  byId("saved").textContent = "Saving…";
  queue = queue.then(async () => {
    const answer = await fetch(byId("sheet").dataset.save, { method: "POST", body: new URLSearchParams({ hit: row.dataset.hit, column, value }) });
    if (!answer.ok) throw new Error(answer.statusText);
    const { yes, no } = await answer.json();
    if (column === "keep") row.dataset.keep = value;
    byId("verdicts").textContent = `${number(yes)} kept and ${number(no)} rejected`;
    unsaved -= 1;
    if (!unsaved) byId("saved").textContent = "Saved.";
  }).catch(() => {
    byId("messages").replaceChildren(element("p", { className: "error", role: "alert" }, "A change was not saved. Reload the page to see what is on disk."));
    byId("saved").textContent = "Not saved.";
  });
}

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
byId("sheet").addEventListener("change", ({ target }) => save(target.closest("tr"), target.name, target.value));
byId("sheet").addEventListener("click", ({ target }) => target.matches("button") && save(target.closest("tr"), "keep", target.value));
byId("sheet").addEventListener("keydown", (event) => {
  const row = event.target.closest("tr"), isTyping = event.target.matches("input");
  const next = () => (row.nextElementSibling ?? byId("next-page") ?? row).focus();
  const verdict = { y: "yes", n: "no", u: "" }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || (isTyping && event.key !== "Enter")) return;
  if (verdict !== undefined) save(row, "keep", verdict);
  if (verdict || isTyping || ["j", "ArrowDown"].includes(event.key)) next();
  else if (["k", "ArrowUp"].includes(event.key)) row.previousElementSibling?.focus();
  else return;
  event.preventDefault();
});
(byId("sheet").querySelector('tr[data-keep=""]') ?? byId("sheet").querySelector("tr[data-hit]"))?.focus();
