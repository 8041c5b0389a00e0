// A private shop works without this file. It keeps the panel through failures, and plays the demonstrations.
"use strict";

function runWorkspace(workspace) {
  const frame = workspace.querySelector("iframe");
  const find = (selector) => frame.contentDocument?.querySelector(selector);
  const show = (id, shown) => (document.getElementById(id).hidden = !shown);

  // htmx swaps in any reply, an error page too, which would end the polling. So the panel stays, under a notice.
  const notice = (ctx) => (ctx.request.method === "POST" ? "press-failed" : "offline");
  workspace.addEventListener("htmx:before:response", (event) => {
    const { ctx } = event.detail;
    const failed = ctx.response.status >= 400;
    show(notice(ctx), failed);
    if (failed) event.preventDefault();
  });
  workspace.addEventListener("htmx:error", ({ detail: { ctx } }) => ctx && show(notice(ctx), true));

  // A shop that has closed must not go on showing a checkout.
  workspace.addEventListener("htmx:after:swap", () => {
    if (workspace.querySelector("[data-closed]") && !find("[data-closed]")) frame.contentWindow.location.replace(frame.src);
  });

  // The panel may be redrawn between the halves of a double click. The second would then undo a switch, or send twice.
  let last = { button: "", at: -Infinity };
  workspace.addEventListener("click", (event) => {
    const button = event.target.closest(".controls button")?.textContent;
    if (!button) return;
    if (button === last.button && event.timeStamp - last.at < 600) event.preventDefault();
    else last = { button, at: event.timeStamp };
  });

  // The frame is short, so it scrolls to the button that the tester needs next, or to the shop's answer.
  function showNext() {
    const next = find(".choices, [data-page=gateway] button") ?? find("main .notice");
    if (next) frame.contentWindow.scrollBy(0, Math.max(0, next.getBoundingClientRect().bottom - frame.clientHeight + 24));
  }
  frame.addEventListener("load", showNext);
  showNext();

  if (workspace.dataset.demo) play(workspace.dataset.demo, frame, find);
}

// play works the real checkout in the frame, as a person would.
async function play(demo, frame, find) {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const until = async (selector) => {
    while (!find(selector) || frame.contentDocument.readyState !== "complete") await pause(50);
    return find(selector);
  };
  const caption = (name) => {
    for (const p of document.querySelectorAll("[data-caption]")) p.hidden = p.dataset.caption !== name;
  };

  caption("fill");
  const button = await until(".choices button");
  await pause(1200);
  caption(demo === "double-click" ? demo : "send");
  button.click();
  if (demo === "double-click") {
    await pause(150);
    button.click();
  } else {
    await until("[data-page=gateway], #unconfirmed:not([hidden])");
    caption("again");
    await pause(2500);
    find("[data-page=gateway] button, .choices button")?.click();
  }
  await until("[data-page=order]");
  caption("done");
}

document.querySelectorAll("#workspace").forEach(runWorkspace);
