// An order's page follows its payment. Without this file the page reloads itself instead.
"use strict";

const panel = document.querySelector("[data-follow]");
const words = () => panel.querySelector("[data-state]");
let paying = false;

async function follow() {
  if (document.hidden || paying) return;
  const reply = await fetch(panel.dataset.follow, { signal: AbortSignal.timeout(10000) }).catch(() => null);
  const text = await reply?.text().catch(() => "");
  const fresh = new DOMParser().parseFromString(text ?? "", "text/html").querySelector("[data-state]");
  if (!fresh || paying) return; // an error page says nothing of the payment
  if (fresh.dataset.state !== words().dataset.state) location.replace(panel.dataset.orderPage);
  else if (fresh.textContent !== words().textContent) words().replaceWith(fresh);
}

(async () => {
  while (!words().matches("[data-settled]")) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    await follow();
  }
})();
document.addEventListener("visibilitychange", follow);

function grey(on) {
  paying = on;
  for (const button of panel.querySelectorAll("button")) button.disabled = on;
}

// The shop answers within 5 seconds. If this page is still here much later, the person has stopped the browser.
panel.addEventListener("submit", () => {
  grey(true);
  setTimeout(grey, 10000, false);
});

// Back from the provider can bring the page out of memory as it was left.
addEventListener("pageshow", ({ persisted }) => {
  grey(false);
  if (persisted) follow();
});
