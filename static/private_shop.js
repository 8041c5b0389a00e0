// A private shop works without this file. It fills the checkout, and plays the demonstrations.
"use strict";

// drive works the real checkout in the frame, as a person would.
function drive(fillButton) {
  const frame = document.querySelector("iframe");
  const { base, demo } = fillButton.dataset;
  const find = (selector) => frame.contentDocument?.querySelector(selector);
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const until = async (selector) => {
    while (!find(selector) || frame.contentDocument.readyState !== "complete") await pause(50);
    return find(selector);
  };
  const caption = (name) => {
    for (const p of document.querySelectorAll("[data-caption]")) p.hidden = p.dataset.caption !== name;
  };

  async function fill() {
    const oneMug = { method: "POST", body: new URLSearchParams({ sku: "mug", quantity: 1 }) };
    await fetch(`${base}/cart`, oneMug);
    await fetch(`${base}/cart/line`, oneMug); // in case the cart had one already
    frame.src = `${base}/checkout?lang=${document.documentElement.lang}`;
    await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    const sample = { name: "Sample Shopper", country: "GB", phone: "07700 900123", address: "23 High St, Flat 1a" };
    for (const [name, value] of Object.entries(sample)) find(`#${name}`).value = value;
    frame.contentWindow.scrollBy(0, find(".choices").getBoundingClientRect().bottom - frame.clientHeight + 80);
  }

  async function play() {
    caption("fill");
    await fill();
    await pause(1200);
    const button = await until(".choices button");
    caption(demo === "double-click" ? demo : "send");
    button.click();
    if (demo === "double-click") {
      await pause(150);
      button.click();
    } else {
      await until("[data-page=gateway], #unconfirmed:not([hidden])");
      caption("again");
      await pause(2500);
      find("[data-page=gateway] button, .choices button").click();
    }
    await until("[data-page=order]");
    caption("done");
  }

  fillButton.hidden = false;
  fillButton.addEventListener("click", fill);
  if (demo) until("main").then(play);
}

document.querySelectorAll("[data-fill]").forEach(drive);

// The steps that a tester is following stay open across a reset.
for (const recipe of document.querySelectorAll(".recipe")) {
  recipe.open = sessionStorage.getItem(recipe.id) === "true";
  recipe.addEventListener("toggle", () => sessionStorage.setItem(recipe.id, recipe.open));
}
