// Keys, and the import's preview and progress. All else on the page works without a script.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-back]")) history.back();
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(document.getElementById(target.dataset.copy).textContent);
    target.textContent = "Copied";
  }
});

// A second click or key while a form is on its way would add or answer twice.
let sending = false;
addEventListener("pageshow", () => (sending = false));
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || form.action.includes("_file?")) return;
  if (sending) event.preventDefault();
  sending = true;
  event.submitter?.setAttribute("aria-busy", "true");
});

one("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });

const doubts = [...document.querySelectorAll("[data-doubt]")];
doubts[0]?.focus({ preventScroll: true });

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const doubt = event.target.closest("[data-doubt]");
  if (key === "/") {
    event.preventDefault();
    const box = one("input[type=search]");
    box ? box.select() : one("nav a[href^='/ui/search']")?.click();
  } else if (key === "j" || key === "k") {
    doubts[doubt ? doubts.indexOf(doubt) + (key === "j" ? 1 : -1) : 0]?.focus();
  } else if (doubt && (key === "y" || key === "n") && !event.repeat) {
    one(`[data-key=${key}]`, doubt)?.click();
  }
});

const importing = one("[data-import] form");
if (importing) setUpImport(importing);

function setUpImport(form) {
  const bar = one("progress", form);
  const report = one("[data-report]", form);
  const input = form.elements.file;
  let running;

  async function send(preview) {
    if (!input.files.length) return;
    const body = new FormData(form);
    if (preview) body.set("dry_run", "1");
    running?.abort();
    const { signal } = (running = new AbortController());
    one(".drop strong", form).textContent = input.files[0].name;
    report.textContent = preview ? "Reading the file…" : "Importing…";
    bar.removeAttribute("value");
    bar.hidden = false;
    input.disabled = !preview;
    try {
      await follow(await fetch(form.action, { method: "POST", body, signal }));
    } catch (error) {
      if (signal.aborted) return;
      report.textContent = `That did not finish. ${error.message} Importing a file again adds nothing twice.`;
    }
    bar.hidden = true;
    input.disabled = false;
  }

  async function follow(response) {
    if (!response.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      throw new Error(one(".problem", page)?.textContent ?? "Reload the page, and log in again.");
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part; !(part = await reader.read()).done; ) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop();
      for (const { done, total, html } of lines.map((line) => JSON.parse(line))) {
        // The server made this from a template, with all text escaped.
        if (html) return void (report.innerHTML = html);
        if (total) bar.value = done / total;
      }
    }
    throw new Error("The connection was lost.");
  }

  form.addEventListener("change", () => input.disabled || send(true));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Enter in an option is not the word to import.
    if (!input.disabled) send(document.activeElement.matches("input"));
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    if (input.disabled) return;
    if (event.dataTransfer.files.length > 1) return void (report.textContent = "Put several files in one zip.");
    input.files = event.dataTransfer.files;
    send(true);
  });
}
