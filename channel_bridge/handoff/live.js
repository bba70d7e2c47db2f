// Keeps the parts marked data-live current, and leaves alone a reply that is being typed.

const POLL_MS = 2000;
const address = document.querySelector("link[rel=canonical]").href;
const log = document.getElementById("log");
const parts = (page) => [...page.querySelectorAll("[data-live]")];
const shown = new Map(parts(document).map((part) => [part.id, part.innerHTML]));

async function refresh() {
  const response = await fetch(address, { redirect: "error" });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const wasAtEnd = log && log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  document.title = page.title;
  for (const part of parts(page).filter(({ id, innerHTML }) => shown.get(id) !== innerHTML)) {
    shown.set(part.id, part.innerHTML);
    document.getElementById(part.id)?.replaceChildren(...part.childNodes);
  }
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}

async function poll() {
  // A failure leaves the page as it is until the next try.
  await refresh().catch(() => {});
  setTimeout(poll, POLL_MS);
}

if (log) log.scrollTop = log.scrollHeight;
setTimeout(poll, POLL_MS);
