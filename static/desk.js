// The overview's days are in UTC until the shop knows the browser's time zone. This tells it, and swaps the chart.
"use strict";

(async () => {
  const chart = document.querySelector(".chart");
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (!timeZone || timeZone === chart.dataset.zone) return;

  const reply = await fetch(`${chart.dataset.source}?zone=${encodeURIComponent(timeZone)}`).catch(() => null);
  if (!reply?.ok) return; // The chart says which zone it is in, so it stays true.
  const local = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector(".chart");
  if (local) chart.replaceWith(local);
})();
