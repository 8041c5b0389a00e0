// The shop works without this file. It sends the checkout through htmx, which greys the button, and it shows local times.
"use strict";

const checkout = () => document.getElementById("checkout");
const sending = (form) => form.classList.contains("htmx-request");

// htmx waits for the event "press", which only this handler sends. So where this file has not loaded, or
// the browser does not say which button was pressed, the browser posts the form itself, button and all.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form !== checkout() || !form.matches("[data-grey]")) return;
  if (sending(form)) return event.preventDefault();

  const leaves = submitter?.matches("[name=go], [name=lang]");
  form.classList.toggle("orders-nothing", Boolean(leaves || submitter?.matches("[name=keep], [name=adjust]")));
  if (submitter && !leaves && window.htmx && form.matches("[hx-post]")) {
    event.preventDefault();
    form.dispatchEvent(new SubmitEvent("press", { submitter }));
  } else if (!leaves) {
    // The browser reads the form after this event, and would leave out a button or a field that is disabled.
    form.classList.add("htmx-request");
    setTimeout(() => lock(form, true));
  }
});

function lock(form, locked) {
  form.classList.toggle("htmx-request", locked);
  for (const control of form.querySelectorAll("button, .field [name]")) control.disabled = locked;
}

// unconfirmed leaves one button, which repeats the press that failed. What an older notice says, such
// as "nothing has been ordered", may no longer be true.
function unconfirmed(pressed) {
  const notice = document.getElementById("unconfirmed");
  for (const other of document.querySelectorAll(".notice")) other.hidden = other !== notice;
  const words = pressed.dataset.words ?? "checkout.unknown";
  for (const part of notice.children) part.hidden = part.dataset.words !== words;

  const retry = Object.assign(document.createElement("button"), { type: "submit", textContent: notice.dataset.retry });
  if (pressed.name) Object.assign(retry, { name: pressed.name, value: pressed.value });
  retry.dataset.words = words;
  checkout().querySelector(".choices").replaceChildren(retry);
  notice.focus();
  arm();
}

// htmx swaps in any reply, a gateway's error page too. The shop's own say where they belong.
document.addEventListener("htmx:before:response", (event) => {
  const { hx, sourceElement, request } = event.detail.ctx;
  if (sourceElement !== checkout() || hx.redirect || hx.retarget) return;
  event.preventDefault();
  unconfirmed(request.submitter);
});

// No reply at all, or none in time.
document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx?.sourceElement === checkout()) unconfirmed(ctx.request.submitter);
});

// arm starts the moment in which the page takes no press (see "arm" in shop.css), because it has changed under the finger.
let armedAt = -Infinity;
function arm() {
  const page = document.getElementById("page");
  page.classList.remove("answer");
  void page.offsetWidth; // an animation starts again only after the browser has seen it gone
  page.classList.add("answer");
  armedAt = performance.now();
}
document.addEventListener("htmx:after:swap", () => checkout() && arm());

// The same for a keyboard: a key that is still held, or struck twice, must not answer the page that came back.
document.addEventListener("keydown", (event) => {
  const presses = event.key === "Enter" ? "form :is(input, select, button)" : event.key === " " && "form button";
  if (presses && event.target.matches(presses) && (event.repeat || performance.now() - armedAt < 600)) event.preventDefault();
});

// Back can bring a page out of memory just as it was left: with a grey button, an old cart, or the typing
// of someone who has signed out. Only a textbook checkout stays so, for that is one of its gaps.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  if (checkout() && !checkout().matches("[hx-post]")) return lock(checkout(), false);
  if (document.querySelector("[data-page=checkout], [data-page=cart], [name=press]")) location.reload();
});

function localTimes() {
  const { lang } = document.documentElement;
  const format = new Intl.DateTimeFormat(navigator.language.startsWith(lang) ? navigator.language : lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}
localTimes();
document.addEventListener("htmx:after:swap", localTimes);
