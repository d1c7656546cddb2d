// Fetches a file while the server makes it, and shows how far it has come. The page stays usable.

import * as page from "../internals/page.js";

const UNFINISHED = 202;

// Gives true if it failed. The server stops working on it when nobody asks any more.
export async function download({ name, button }, ask) {
  page.buttonOf(button)?.setAttribute("aria-busy", "true");
  let notice;
  try {
    let answer = await ask();
    for (; answer.status === UNFINISHED; answer = await ask()) {
      notice ??= newNotice(() => ask({ method: "DELETE" }));
      const { text, share, cancel } = await answer.json();
      const [words, bar, stop] = notice.children;
      if (words.textContent !== text) words.textContent = bar.ariaLabel = text;
      if (share) bar.value = share;
      stop.textContent = cancel;
    }
    if (answer.status === 200) save(await answer.blob(), name);
    return !answer.ok;
  } catch {
    return true;
  } finally {
    notice?.remove();
    page.buttonOf(button)?.removeAttribute("aria-busy");
  }
}

function newNotice(cancel) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notices = document.querySelector(".bpviz-downloads") ?? document.body.appendChild(make("div", { className: "bpviz-downloads" }));
  const notice = notices.appendChild(make("div"));
  notice.append(make("p", { role: "status" }), make("progress"), make("button", { onclick: cancel }));
  return notice;
}

function save(content, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
