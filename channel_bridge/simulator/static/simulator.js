// Everything shown is built from text nodes, so a name or a message is never read as markup.

const POLL_MS = 300;
const MAX_AUDIO_BYTES = 16 * 2 ** 20;
const STYLES = { "*": "strong", _: "em", "~": "s", "`": "code" };
const STYLED = /(?<![\p{L}\p{N}])([*_~`])(?=\S)([^\n]+?)(?<=\S)\1(?![\p{L}\p{N}])/gu;

const byId = (id) => document.getElementById(id);
const shown = new Map();
let contact;
let offline = false;
let recorder;
let quotedId;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function styled(text) {
  const nodes = [];
  let end = 0;
  for (const match of text.matchAll(STYLED)) {
    const [whole, mark, inner] = match;
    const content = mark === "`" ? [inner] : styled(inner);
    nodes.push(text.slice(end, match.index), element(STYLES[mark], {}, ...content));
    end = match.index + whole.length;
  }
  return [...nodes, text.slice(end)];
}

function textOf({ text, interactive, contacts, image, document: file, audio, shown, button }) {
  if (shown || button) return (shown ?? button).text;
  if (audio) return "[Áudio]";
  if (image) return `[Foto] ${image.caption ?? ""}`;
  if (file) return `[Documento] ${file.caption ?? ""}`;
  if (contacts) return `Meu número: ${contacts[0].phones[0].phone}`;
  return text?.body ?? interactive.body?.text ?? interactive[interactive.type].title;
}

function templateButtons({ buttons }, messageId) {
  return buttons.map(({ text, payload }) => {
    const tap = { text, option_id: payload, in_template: true, quoted_id: messageId };
    return element("button", { type: "button", onclick: () => say(tap) }, text);
  });
}

function optionsOf({ interactive, shown }, messageId) {
  if (shown) return templateButtons(shown, messageId);
  const button = ({ id, title, description }, inList) => {
    const tap = { text: title, option_id: id, in_list: inList, quoted_id: messageId };
    const properties = { type: "button", onclick: () => say(tap) };
    return element("button", properties, title, element("small", {}, description ?? ""));
  };
  const action = interactive?.action;
  if (!action) return [];
  if (action.name === "request_contact_info") {
    const onclick = () => post(`${chatUrl()}/phone`, "application/json", "{}");
    return [element("button", { type: "button", onclick }, "Compartilhar meu número")];
  }
  if (action.buttons) return action.buttons.map(({ reply }) => button(reply, false));
  const rows = action.sections.flatMap(({ rows }) => rows).map((row) => button(row, true));
  return [element("details", {}, element("summary", {}, action.button), ...rows)];
}

function excerpt({ payload }) {
  return textOf(payload).replaceAll(/[*_]/g, "").slice(0, 200);
}

function quote(item) {
  quotedId = item?.id;
  byId("quoting").hidden = !item;
  byId("quoted").textContent = item ? excerpt(item) : "";
  byId("text").focus();
}

function takeQuote() {
  const id = quotedId;
  quote(null);
  return id;
}

function fileOf({ image, document: file }) {
  const { id, caption, filename } = image ?? file;
  const href = `/simulator/api/files/${id}`;
  const onload = () => (byId("chat").scrollTop = byId("chat").scrollHeight);
  const face = image ? element("img", { src: href, alt: "Gráfico", onload }) : filename;
  const link = element("a", { href, className: image ? "picture" : "document", title: "Baixar" }, face);
  return [link, element("p", {}, ...styled(caption ?? ""))];
}

function contentOf({ from_business, payload }) {
  if (from_business && (payload.image || payload.document)) return fileOf(payload);
  if (!payload.audio) return [element("p", {}, ...styled(textOf(payload)))];
  return [element("audio", { controls: true, src: `/simulator/api/audio/${payload.audio.id}` })];
}

function bubble(item, bubbles) {
  const { id, from_business, payload, at } = item;
  const quoted = bubbles.find((other) => other.id === payload.context?.id);
  const reply = { type: "button", className: "quote", title: "Responder", ariaLabel: "Responder" };
  const time = new Date(at * 1000).toLocaleTimeString("pt-BR", { timeStyle: "short" });
  return element(
    "div",
    { className: from_business ? "bubble theirs" : "bubble mine" },
    payload.template ? element("small", {}, `Modelo ${payload.template.name}`) : "",
    quoted ? element("blockquote", {}, excerpt(quoted)) : "",
    ...contentOf(item),
    element("button", { ...reply, onclick: () => quote(item) }),
    element("time", {}, time),
    ...optionsOf(payload, id),
  );
}

function chatUrl() {
  const path = [contact.phone_number_id, contact.user_id].map(encodeURIComponent).join("/");
  return `/simulator/api/chats/${path}`;
}

function complain(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

async function refresh() {
  const asked = contact;
  const { typing, refusal, window_open, bubbles } = await (await fetch(chatUrl())).json();
  if (asked !== contact) return;
  byId("presence").textContent = typing ? "digitando…" : `conversando com ${contact.name}`;
  byId("refusal").hidden = !refusal;
  byId("refusal").textContent = refusal ? `A Meta recusou a resposta da empresa: ${refusal}` : "";
  byId("window").disabled = !window_open;
  byId("window").textContent = window_open ? "Passar 24 h" : "Janela fechada";
  for (const item of bubbles) {
    if (!shown.has(item.id)) {
      shown.set(item.id, byId("chat").appendChild(bubble(item, bubbles)));
      byId("chat").scrollTop = byId("chat").scrollHeight;
    }
    shown.get(item.id).classList.toggle("read", item.read);
  }
}

async function post(url, type, body) {
  const options = { method: "POST", headers: { "Content-Type": type }, body };
  const response = await fetch(url, options).catch(() => null);
  complain(response?.ok ? "" : ((await response?.text()) ?? "A mensagem não foi enviada."));
  return response?.ok;
}

async function say(message) {
  const sent = await post(chatUrl(), "application/json", JSON.stringify(message));
  if (!sent && !message.option_id) byId("text").value ||= message.text;
}

function sendTyped(photos = 0) {
  const text = byId("text").value.trim();
  if (!text && !photos) return;
  byId("text").value = "";
  say({ text, photos, as_burst: true, quoted_id: takeQuote() });
}

function sendAudio(blob, url = chatUrl()) {
  if (blob.size > MAX_AUDIO_BYTES) return complain("O WhatsApp só aceita áudios de até 16 MB.");
  const query = new URLSearchParams({ quoted_id: takeQuote() ?? "" });
  // The server looks at the bytes; browsers give many audio files no type, or a video one.
  return post(`${url}/audio?${query}`, "audio/*", blob);
}

async function toggleRecording() {
  if (recorder?.state === "recording") return recorder.stop();
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => null);
  if (!stream) return complain("Sem acesso ao microfone. Anexe um arquivo de áudio.");
  const url = chatUrl();
  recorder = new MediaRecorder(stream);
  recorder.onstart = () => (byId("record").ariaPressed = true);
  recorder.ondataavailable = ({ data }) => {
    byId("record").ariaPressed = false;
    for (const track of stream.getTracks()) track.stop();
    sendAudio(data, url);
  };
  recorder.start();
}

function pick(chosen, button) {
  contact = chosen;
  for (const other of byId("contacts").children) other.ariaPressed = other === button;
  byId("company").textContent = chosen.company;
  byId("avatar").textContent = [...chosen.company][0];
  byId("chat").replaceChildren();
  shown.clear();
  quote(null);
}

async function poll() {
  const failed = await refresh().then(() => false, () => true);
  if (failed !== offline) complain(failed ? "Sem conexão com a demonstração." : "");
  offline = failed;
  setTimeout(poll, POLL_MS);
}

function contactButton(item) {
  const name = element("strong", {}, item.name);
  const button = element("button", { type: "button" }, name, element("small", {}, item.about));
  button.onclick = () => pick(item, button);
  return button;
}

async function listContacts() {
  const q = byId("search").value;
  const found = await (await fetch(`/simulator/api/contacts?${new URLSearchParams({ q })}`)).json();
  // A slower answer to what was typed before must not replace this one's.
  if (q === byId("search").value) byId("contacts").replaceChildren(...found.map(contactButton));
  return found;
}

const contacts = await listContacts();
byId("search").oninput = listContacts;
byId("composer").onsubmit = (event) => {
  event.preventDefault();
  sendTyped();
};
byId("text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  sendTyped();
};
byId("unquote").onclick = () => quote(null);
byId("window").onclick = () => post(`${chatUrl()}/close-window`, "application/json", "{}");
byId("record").onclick = toggleRecording;
byId("file").onchange = async ({ target }) => {
  const files = [...target.files];
  const audios = files.filter(({ type }) => !type.startsWith("image/"));
  if (audios.length < files.length) sendTyped(files.length - audios.length);
  for (const audio of audios) await sendAudio(audio);
  target.value = "";
};
for (const button of byId("suggestions").children) {
  button.onclick = () => say({ text: button.textContent });
}
if (contacts.length) {
  pick(contacts[0], byId("contacts").firstChild);
  poll();
} else {
  complain("Nenhum tenant tem WhatsApp configurado.");
}
