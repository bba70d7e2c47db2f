// Keeps the parts marked data-live current, and leaves alone a reply that is being typed.

const POLL_MS = 2000;
const address = document.querySelector("link[rel=canonical]").href;
const log = document.getElementById("log");
const parts = (page) => [...page.querySelectorAll("[data-live]")];
const shown = new Map(parts(document).map((part) => [part.id, part.innerHTML]));
const signedOut = document.getElementById("signed-out");
const draft = document.getElementById("text");

// The tab holds it through an action that reloads the page, and through signing in again.
function keepDraft() {
  const key = `draft:${draft.form.action}`;
  draft.value ||= sessionStorage.getItem(key) ?? "";
  sessionStorage.setItem(key, draft.value);
  draft.addEventListener("input", () => sessionStorage.setItem(key, draft.value));
  draft.form.addEventListener("submit", (event) => {
    if (signedOut.hidden) return sessionStorage.removeItem(key);
    event.preventDefault();
    signedOut.querySelector("a").focus();
  });
}

async function refresh() {
  const response = await fetch(address, { redirect: "manual" });
  if (response.type === "opaqueredirect") signedOut.hidden = false;
  if (!response.ok) return;
  // Signed in again elsewhere: this page's forms are of the old session.
  if (!signedOut.hidden) return location.assign(address);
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

if (draft) keepDraft();
if (log) log.scrollTop = log.scrollHeight;
setTimeout(poll, POLL_MS);
