// Sends forms without leaving the page, so that a fault is told beside what was typed. It decides nothing.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);
const place = () => location.pathname + location.search;
let shownPlace = place();
const GONE = "adequa is not running. Start it again, and use the page that it opens. Your studies are saved.";

function tell(near, message, isHtml) {
  one(".told")?.remove();
  const box = Object.assign(document.createElement("div"), { className: "told banner bad", tabIndex: -1 });
  box.setAttribute("role", "alert");
  box[isHtml ? "innerHTML" : "textContent"] = message; // the server has escaped its HTML
  near.after(box);
  box.focus();
}

// The server's answer, or null once its fault is told.
async function ask(address, options, near) {
  try {
    const response = await fetch(address, { ...options, headers: { "X-Fragment": "1" } });
    const text = await response.text();
    if (response.ok) return { text, address: response.url };
    tell(near, text, response.headers.get("Content-Type").includes("html"));
  } catch {
    tell(near, GONE);
  }
  return null;
}

const parsed = (answer) => new DOMParser().parseFromString(answer.text, "text/html");

// On the same screen the sheet stays where it was, and so does the keyboard's focus.
function show(answer, focus, keepsPlace = true) {
  const page = parsed(answer);
  const isSame = page.title === document.title && one("h1", page).textContent === one("h1").textContent;
  const { scrollLeft = 0, scrollTop = 0 } = (isSame && keepsPlace && one(".sheet")) || {};
  one("dialog").close();
  focus ||= document.activeElement.id;
  if (isSame && !keepsPlace) one(".split > *", page)?.replaceWith(one(".split > *")); // its ticks stay
  for (const part of [".top", "main"]) one(part).replaceWith(one(part, page));
  document.title = page.title;
  if (answer.address !== location.href) history.pushState(null, "", answer.address);
  shownPlace = place();
  one(".sheet")?.scrollTo(scrollLeft, scrollTop);
  const focused = (isSame && document.getElementById(focus)) || one("main");
  ready(focused);
  focused.focus({ preventScroll: true });
  if (!isSame) scrollTo(0, 0);
  else one("main > [role=alert]")?.scrollIntoView({ block: "nearest" });
}

async function follow(progress) {
  await new Promise((resume) => setTimeout(resume, 300));
  const answer = progress.isConnected && (await ask(location.href, {}, progress));
  if (!answer || !progress.isConnected) return;
  const now = one("#progress", parsed(answer));
  if (!now) return show(answer);
  if (now.innerHTML !== progress.innerHTML) progress.replaceChildren(...now.childNodes);
  follow(progress);
}

// The sheet is one stop for the Tab key, and the arrow keys move within it.
function ready(focused) {
  const buttons = [...document.querySelectorAll(".sheet button")];
  const stop = buttons.includes(focused) ? focused : one(".sheet .faulty button") || buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  if (one("#progress")) follow(one("#progress"));
}

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const cell = step && event.target.closest(".sheet :is(th, td)");
  if (!cell) return;
  event.preventDefault();
  const rows = cell.closest("table").rows;
  let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
  while (rows[(row += step[0])] && (column += step[1]) >= 0 && column < rows[0].cells.length) {
    const isCorner = !row && !column;
    const button = isCorner ? one("button", step[0] ? rows[0] : rows[1]) : rows[row].cells[column]?.querySelector("button");
    if (button) return ready(button), button.focus();
  }
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target, fields = new FormData(form, event.submitter), address = form.getAttribute("action");
  const near = event.submitter?.closest(".buttons, details") || form;
  const size = [...fields.values()].reduce((sum, value) => sum + (value.size || 0), 0);
  if (form.ariaBusy) return;
  if (size > form.dataset.most) return tell(near, form.dataset.tooLarge);
  form.ariaBusy = "true";
  const isPost = form.getAttribute("method") === "post";
  const query = `${address.includes("?") ? "&" : "?"}${new URLSearchParams(fields)}`;
  const answer = await (isPost ? ask(address, { method: "POST", body: fields }, near) : ask(address + query, {}, near));
  form.ariaBusy = null;
  if (!answer) return one("[type=file]", form) && form.reset();
  show(answer, event.submitter?.dataset.then, isPost);
  const notice = isPost && one(".notice"); // it floats for a while, and then stays at the foot
  if (notice) notice.classList.add("fresh"), setTimeout(() => notice.classList.remove("fresh"), 8000);
});

document.addEventListener("click", async (event) => {
  const target = event.target.closest("[data-dialog], [data-stay], [data-close]"), dialog = one("dialog");
  if (!target) return;
  event.preventDefault();
  if ("close" in target.dataset) return dialog.close();
  const answer = await ask(target.dataset.dialog || target.href, {}, one("h1"));
  if (answer && "stay" in target.dataset) show(answer, target.id, false);
  else if (answer) {
    dialog.innerHTML = answer.text;
    dialog.showModal();
    one("[type=radio]:checked", dialog)?.focus();
  }
});

// A column of the question about roles can be chosen for all rows that have no answer yet.
document.addEventListener("click", ({ target }) => {
  const rows = target.dataset.rest ? target.closest("table").querySelectorAll("tbody tr:not(:has(:checked))") : [];
  for (const row of rows) one(`[value="${target.dataset.rest}"]`, row).checked = true;
});

document.addEventListener("input", ({ target }) => {
  if (target.type === "file" && target.files.length) target.form.requestSubmit();
  if (target.form.id === "decisions") target.form.dataset.unsaved = "";
  if (/^(number|typed:)/.test(target.name)) one("[type=radio]", target.parentElement).checked = true;
});

// A file that is dropped anywhere goes to the drop zone, and never replaces the page.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  const input = event.target.matches("[type=file]") ? event.target : one(".drop input");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (!input) return;
  input.files = event.dataTransfer.files;
  input.form.requestSubmit();
});

addEventListener("beforeunload", (event) => one("[data-unsaved]") && event.preventDefault());
addEventListener("popstate", () => place() === shownPlace || location.reload());
ready();
