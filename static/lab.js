// The lab works without this file. It adds stepping through a timeline.
"use strict";

function stepThrough(stepper) {
  const timelines = [...document.querySelectorAll(".timeline ol")].map((list) => [...list.children]);
  const last = Math.max(...timelines.map((steps) => steps.length));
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
    history.replaceState(null, "", at ? `#step-${at}` : location.pathname + location.search);
    document.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }
  const move = (by) => show(by && Math.max(1, at + by));

  stepper.hidden = false;
  stepper.addEventListener("click", ({ target }) => target.dataset.step && move(Number(target.dataset.step)));
  addEventListener("keydown", ({ key, altKey, metaKey }) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (by && !altKey && !metaKey) move(by);
  });
  show(Number(location.hash.match(/^#step-(\d+)$/)?.[1] ?? 0));
}

document.querySelectorAll(".stepper").forEach(stepThrough);
