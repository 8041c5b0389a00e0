// The lab works without this file. It fills the grid as its runs end, and adds stepping through a timeline.
"use strict";

// fillGrid fetches each part of the page that names its URL in data-run.
async function fillGrid(grid) {
  const notice = document.getElementById("unanswered");
  const waiting = () => [...document.querySelectorAll("[data-run]")];

  // Only the lab's own replies are shown, never a gateway's error page. A part keeps data-run until it has its result.
  async function fill(part) {
    const reply = document.createElement("template");
    try {
      const response = await fetch(part.dataset.run, { signal: AbortSignal.timeout(70000) });
      reply.innerHTML = await response.text();
      if (response.ok && reply.content.querySelector("[data-result]")) delete part.dataset.run;
    } catch {
      // No reply came, which the next lines show.
    }
    const result = reply.content.querySelector("[data-result]");
    if (result) part.replaceChildren(result);
    else part.firstElementChild.textContent = notice.dataset.noReply;
    if (!part.dataset.run && part.matches("td")) total(part.dataset.scheme);
  }

  function total(scheme) {
    const cells = [...grid.querySelectorAll(`tbody [data-scheme="${scheme}"]`)];
    if (cells.some((cell) => cell.dataset.run)) return;
    for (const count of grid.querySelectorAll(`[data-scheme="${scheme}"] [data-verdict]`)) {
      count.textContent = cells.filter((cell) => cell.querySelector(`.is-${count.dataset.verdict}`)).length;
    }
  }

  // The pauses, in seconds, outlast a rebuild and a restart of the shop. After the last, the notice's link is left.
  for (const pause of [1, 2, 4, 8, 15, 30, 0]) {
    const queue = waiting();
    const work = async () => {
      while (queue.length) await fill(queue.shift());
    };
    await Promise.all([work(), work(), work(), work()]); // the lab makes four runs at a time
    notice.hidden = waiting().length === 0;
    if (notice.hidden) return;
    await new Promise((resolve) => setTimeout(resolve, pause * 1000));
  }
}

function stepThrough(stepper) {
  const timelines = [...document.querySelectorAll(".timeline ol")].map((list) => [...list.children]);
  const last = Math.max(...timelines.map((steps) => steps.length));
  const otherViews = document.querySelectorAll(".pills a, header a[lang]");
  let at = 0; // all of them

  function show(step) {
    at = Math.min(step, last);
    for (const steps of timelines) {
      steps.forEach((li, i) => {
        li.hidden = at > 0 && i >= at;
        li.classList.toggle("current", i + 1 === at);
      });
    }
    stepper.querySelector("output").textContent = at ? `${at} / ${last}` : "";
    const hash = at ? `#step-${at}` : "";
    history.replaceState(null, "", location.pathname + location.search + hash);
    for (const link of otherViews) link.hash = hash;
    // Of two timelines side by side, both steps are brought into view. Of two that are stacked, only the first's is.
    const current = [...document.querySelectorAll(".current")];
    const row = (li) => li.closest(".timeline").offsetTop;
    for (const li of current.filter((li) => row(li) === row(current[0])).reverse()) li.scrollIntoView({ block: "nearest" });
  }
  const move = (by) => show(by && Math.max(1, at + by));
  const followLink = () => show(Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? 0));

  stepper.hidden = false;
  stepper.addEventListener("click", ({ target }) => target.dataset.step && move(Number(target.dataset.step)));
  addEventListener("keydown", ({ key, altKey, metaKey }) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (by && !altKey && !metaKey) move(by);
  });
  // Another fragment, such as the skip link's, leaves the step as it is.
  addEventListener("hashchange", () => /^(#step-|$)/.test(location.hash) && followLink());
  followLink();
}

document.querySelectorAll(".grid").forEach(fillGrid);
document.querySelectorAll(".stepper").forEach(stepThrough);
