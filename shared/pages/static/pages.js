// Comforts only: every page works without this file.

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copiado";
  });
}

// On a phone, menus scroll sideways.
for (const current of document.querySelectorAll("nav [aria-current]")) {
  const menu = current.parentElement;
  menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.clientWidth) / 2;
}

for (const part of document.querySelectorAll("[data-only-for]:not([data-only-for=''])")) {
  const type = part.closest("form").querySelector("select[name$='.type']");
  const users = part.dataset.onlyFor.split(" ");
  // With no type chosen, a stored address still decides it.
  const isFilled = part.querySelector("[name=remove], input[value]:not([value=''])");
  const fold = () => (part.hidden = type.value ? !users.includes(type.value) : !isFilled);
  type.addEventListener("change", fold);
  fold();
}

document.querySelector("[aria-invalid]")?.focus();
