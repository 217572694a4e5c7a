// What every screen of the app shares. The screens work without it, except for coding and for live updates.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");  // A cookie has it now, so an address that is passed on holds no secret.
  history.replaceState(null, "", address);
}

// Replace the page's live part with that of another address. An answer that a later one has overtaken is dropped.
let latest;
async function refresh(from) {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  try {
    const page = new DOMParser().parseFromString(await (await fetch(from, { signal })).text(), "text/html");
    for (const id of ["messages", "live"]) byId(id).replaceWith(page.getElementById(id));
  } catch (error) {
    if (!signal.aborted) byId("messages").replaceChildren(element("p", { className: "error" }, "The app does not answer. Is coelm serve still running?"));
  }
}

// Offer to cancel a page that is slow to come. The server stops its work when the browser stops waiting.
let timer;
addEventListener("beforeunload", () => (timer = setTimeout(() => (byId("waiting").hidden = false), 400)));
const stopWaiting = () => { clearTimeout(timer); byId("waiting").hidden = true; };
addEventListener("pageshow", stopWaiting);
byId("cancel").addEventListener("click", () => { window.stop(); stopWaiting(); });
addEventListener("keydown", ({ key }) => key === "Escape" && !byId("waiting").hidden && byId("cancel").click());

addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
for (const node of document.querySelectorAll("[data-fetch]")) {
  fetch(node.dataset.fetch).then(async (answer) => (node.textContent = answer.ok ? await answer.text() : "The total could not be counted."));
}
setInterval(() => byId("live")?.querySelector("[data-running]") && !byId("live").querySelector(":focus-visible") && refresh(location), 1000);

// An entry is tried while it is typed.
let typing;
byId("entry-form")?.addEventListener("input", ({ currentTarget: form }) => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    refresh(location);
  }, 400);
});
byId("save")?.addEventListener("click", ({ target }) => (target.formAction = `?${new URLSearchParams(new FormData(target.form))}`));
