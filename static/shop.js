// The shop works without this file. It adds the grey button's edge cases, and local times.
"use strict";

const checkout = () => document.getElementById("checkout");

// What an older notice says, such as "nothing has been ordered", may no longer be true.
function hideNotices() {
  for (const notice of document.querySelectorAll(".notice")) notice.hidden = true;
}

function unconfirmed() {
  const notice = document.getElementById("unconfirmed");
  hideNotices();
  notice.hidden = false;
  const button = checkout().querySelector(".choices button:only-child");
  if (button && !checkout().repeat_of) button.textContent = notice.dataset.retry;
  notice.focus();
}

document.addEventListener("htmx:config:request", (event) => {
  const { request, sourceElement } = event.detail.ctx;
  if (sourceElement !== checkout()) return;
  // After a redirect htmx takes submits again, though the next page may still be loading.
  if (sourceElement.classList.contains("htmx-request")) return event.preventDefault();
  // htmx ignores formaction.
  if (request.submitter?.hasAttribute("formaction")) request.action = request.submitter.formAction;
  document.getElementById("unconfirmed").hidden = true;
});

// htmx swaps in any reply, a gateway's error page too. The shop's own say where they belong.
document.addEventListener("htmx:before:response", (event) => {
  const { hx, sourceElement } = event.detail.ctx;
  if (sourceElement !== checkout() || hx.redirect || hx.retarget === "#page") return;
  if (hx.retarget) return hideNotices();
  event.preventDefault();
  unconfirmed();
});

// No reply at all, or none in time.
document.addEventListener("htmx:error", (event) => {
  if (event.detail.ctx?.sourceElement === checkout()) unconfirmed();
});

// The scheme "button" posts an ordinary form, so it greys its button here.
document.addEventListener("submit", ({ target: form }) => {
  if (!form.matches("[data-grey]:not([hx-post])")) return;
  form.classList.add("htmx-request");
  for (const button of form.querySelectorAll("button")) button.disabled = true;
});

// Back can bring a page out of memory just as it was left, grey button and all.
addEventListener("pageshow", (event) => {
  const form = checkout();
  if (!event.persisted || !form) return;
  if (form.matches("[hx-post]")) return location.reload();
  form.classList.remove("htmx-request");
  for (const button of form.querySelectorAll("button")) button.disabled = false;
});

// A key that is still held from the last submit must not answer the question that came back.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat && event.target.matches("#checkout :not(textarea)")) event.preventDefault();
});

// A trip back to the cart keeps what was typed, in this tab only.
const typedFields = () => [...checkout().querySelectorAll(".field [name]")];
const typingKey = () => "typing " + checkout().action;

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-keep-typing]")) return;
  sessionStorage.setItem(typingKey(), JSON.stringify(typedFields().map((field) => field.value)));
});

if (checkout()?.dataset.outcome === "" && sessionStorage.getItem(typingKey())) {
  const values = JSON.parse(sessionStorage.getItem(typingKey()));
  typedFields().forEach((field, i) => (field.value = values[i]));
  sessionStorage.removeItem(typingKey());
}

function localTimes() {
  const { lang } = document.documentElement;
  const format = new Intl.DateTimeFormat(navigator.language.startsWith(lang) ? navigator.language : lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}
localTimes();
document.addEventListener("htmx:after:swap", localTimes);
