// The console's one script. Every page works without it. It adds the live refresh, questions in a dialog, the selection
// of all rows, the theme and the keyboard's shortcuts. Stored text reaches the page only as nodes that the server has
// escaped, or as textContent.

(() => {
  /** As long as the server keeps a page, so that a lone tab always gets a new one. */
  const REFRESH_MILLIS = 2000;
  const READ_TIMEOUT_MILLIS = 15000;
  /** A request that ends sooner shows no sign of loading. */
  const SLOW_MILLIS = 600;
  const TOAST_MILLIS = 7000;
  const THEME_KEY = "baton-theme";
  const OUTCOME_KEY = "baton-outcome";
  const root = document.documentElement;

  /** @typedef {{ status: number, page: Document | null, text: string }} Reply `page` is null unless it is the console's. */

  /**
   * Returns an element that every page has.
   * @param {string} id
   * @param {Document} page
   */
  function byId(id, page = document) {
    const element = page.getElementById(id);
    if (!element) {
      throw new Error(`The page has no #${id}`);
    }
    return element;
  }

  /**
   * Uses the browser's storage, which the user may have turned off.
   * @param {() => string | null | void} use
   */
  function withStorage(use) {
    try {
      return use() ?? null;
    } catch {
      return null;
    }
  }

  // Requests

  /**
   * Rejects if no reply comes. A redirect is to some page for signing in, and counts as a refusal.
   * @param {string} url
   * @param {RequestInit} options
   * @returns {Promise<Reply>}
   */
  async function request(url, options) {
    const slow = setTimeout(() => root.classList.add("is-loading"), SLOW_MILLIS);
    try {
      const response = await fetch(url, { ...options, redirect: "manual" });
      const body = await response.text();
      const type = response.headers.get("Content-Type") ?? "";
      const page = type.startsWith("text/html") ? new DOMParser().parseFromString(body, "text/html") : null;
      return {
        status: response.type === "opaqueredirect" ? 401 : response.status,
        page: page?.getElementById("action-form") ? page : null,
        text: type.startsWith("text/plain") ? body : "",
      };
    } finally {
      clearTimeout(slow);
      root.classList.remove("is-loading");
    }
  }

  /**
   * Returns a headline and an explanation for a reply that is not what was asked for.
   * @param {Reply} reply
   * @returns {[string, string]}
   */
  function failureOf(reply) {
    const explanation = reply.page?.querySelector("#failure strong")?.textContent;
    if (explanation) {
      return [`${reply.page?.querySelector("h1")?.textContent}.`, explanation];
    }
    if (reply.status === 401) {
      return ["You are signed out.", "Load the page again to sign in."];
    }
    if (reply.status === 403 && !reply.text) {
      return ["The request was refused.", "Your account may not be allowed to do this, or your session has ended."];
    }
    return reply.status < 500
      ? ["The request was refused.", reply.text || `Its status was ${reply.status}. Load the page again.`]
      : ["The console does not answer.", `What stands in front of it gave the status ${reply.status}.`];
  }

  // Changing the page in place, so that focus, ticks, typed text and scroll positions stay

  /** @param {Node} node */
  function identityOf(node) {
    if (!(node instanceof Element)) {
      return node.nodeName;
    }
    // A control that now does something else is another control, and must not inherit the focus.
    const key = ["id", "data-key", "formaction", "name"].map((name) => node.getAttribute(name));
    return JSON.stringify([node.nodeName, node.classList.item(0), ...key]);
  }

  /**
   * Makes a node like another one of the same identity.
   * @param {Node} node
   * @param {Node} wanted
   */
  function update(node, wanted) {
    if (node.isEqualNode(wanted)) {
      return;
    }
    if (!(node instanceof Element && wanted instanceof Element)) {
      node.nodeValue = wanted.nodeValue;
      return;
    }
    for (const name of node.getAttributeNames()) {
      if (name !== "open" && !wanted.hasAttribute(name)) {
        node.removeAttribute(name);
      }
    }
    for (const { name, value } of wanted.attributes) {
      if (node.getAttribute(name) !== value) {
        node.setAttribute(name, value);
      }
    }
    updateChildren(node, wanted);
  }

  /**
   * @param {Element} parent
   * @param {Element} wanted
   */
  function updateChildren(parent, wanted) {
    const unused = Map.groupBy(parent.childNodes, identityOf);
    const children = [...wanted.childNodes].map((child) => {
      const kept = unused.get(identityOf(child))?.shift();
      if (kept) {
        update(kept, child);
      }
      return kept ?? child;
    });
    for (const child of [...unused.values()].flat()) {
      child.remove();
    }
    children.forEach((child, index) => {
      if (parent.childNodes[index] !== child) {
        parent.insertBefore(child, parent.childNodes[index] ?? null);
      }
    });
  }

  /** @param {Document} page */
  function show(page) {
    const focused = document.activeElement;
    update(byId("page"), byId("page", page));
    document.title = page.title;
    showSelection();
    // An element loses the focus when its row moves or goes.
    if (focused instanceof HTMLElement && focused !== document.activeElement) {
      (focused.isConnected ? focused : byId("page")).focus({ preventScroll: true });
    }
  }

  // Live refresh

  let isPaused = false;
  let shownAt = new Date();
  let refreshTimer = 0;
  let refreshesStarted = 0;
  let newestAnswered = 0;

  function scheduleRefresh() {
    clearTimeout(refreshTimer);
    refreshTimer = setTimeout(refreshIfWatched, REFRESH_MILLIS);
  }

  function refreshIfWatched() {
    const selection = getSelection();
    const isCopying = selection?.type === "Range" && selection.toString() !== "" && !isTyping(document.activeElement);
    if (byId("page").dataset.live && !isPaused && !document.hidden && !isCopying) {
      void refresh();
    } else {
      scheduleRefresh();
    }
  }

  async function refresh() {
    clearTimeout(refreshTimer);
    const number = ++refreshesStarted;
    const reply = await request(location.href, { signal: AbortSignal.timeout(READ_TIMEOUT_MILLIS) }).catch(() => null);
    if (number < newestAnswered) {
      return;
    }
    newestAnswered = number;
    scheduleRefresh();
    if (!reply?.page) {
      showOutage(reply ? failureOf(reply) : ["The console does not answer.", "Its process may have ended."]);
      const unknown = Object.assign(document.createElement("span"), { className: "badge", textContent: "Unknown" });
      byId("connection").replaceChildren(unknown);
      return;
    }
    update(byId("connection"), byId("connection", reply.page));
    update(byId("action-form"), byId("action-form", reply.page));
    // The last good page says more than a page that only names the failure.
    if (reply.status >= 500 && byId("page").dataset.status === "200") {
      showOutage(failureOf(reply));
      return;
    }
    show(reply.page);
    shownAt = new Date();
    root.classList.remove("is-stale");
    byId("outage").replaceChildren();
  }

  /** @param {[string, string]} failure */
  function showOutage([headline, explanation]) {
    const age = ` This page is from ${shownAt.toLocaleTimeString()}, and keeps trying.`;
    // A screen reader says it again whenever it is set.
    if (byId("outage").textContent !== headline + age + explanation) {
      const strong = Object.assign(document.createElement("strong"), { textContent: headline });
      const details = Object.assign(document.createElement("p"), { textContent: explanation });
      byId("outage").replaceChildren(strong, age, details);
    }
    root.classList.add("is-stale");
  }

  function togglePause() {
    isPaused = !isPaused;
    byId("live").textContent = isPaused ? "Go live" : "Freeze";
    if (!isPaused) {
      void refresh();
    }
  }

  // Changes

  let toastTimer = 0;
  let isPosting = false;

  /**
   * @param {string} text
   * @param {"good" | "bad"} tone
   */
  function toast(text, tone) {
    Object.assign(byId("toast"), { className: `tone-${tone}`, textContent: text });
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MILLIS);
  }

  function dialog() {
    return /** @type {HTMLDialogElement} */ (byId("dialog"));
  }

  /**
   * @param {string} url
   * @param {HTMLFormElement} form
   * @param {AbortSignal | null} signal
   */
  async function post(url, form, signal = null) {
    const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    isPosting = true;
    const reply = await request(url, { method: "POST", body, signal }).catch(() => null);
    isPosting = false;
    return reply;
  }

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLButtonElement} button
   */
  async function ask(form, button) {
    byId("toast").replaceChildren();
    const reply = await post(button.formAction, form, AbortSignal.timeout(READ_TIMEOUT_MILLIS));
    const question = reply?.page?.getElementById("confirmation");
    if (!question) {
      toast(reply ? failureOf(reply).join(" ") : "The console does not answer. Nothing was changed.", "bad");
      return;
    }
    // The focus starts on the first field, or else on Cancel, so that a stray Enter changes nothing.
    dialog().replaceChildren(question);
    dialog().showModal();
  }

  /** @param {HTMLFormElement} form */
  async function answer(form) {
    form.querySelector(".form-error")?.replaceChildren();
    form.classList.add("is-sent");
    const reply = await post(form.getAttribute("action") ?? "", form);
    form.classList.remove("is-sent");
    const outcome = reply?.page?.querySelector("#outcome strong")?.textContent;
    if (!outcome) {
      const isAnswered = reply && (reply.page || reply.status < 500);
      const text = isAnswered
        ? failureOf(reply).join(" ")
        : "The console did not answer, so the change may or may not have happened. Look before you try again.";
      if (dialog().open) {
        form.querySelector(".form-error")?.replaceChildren(text);
      } else {
        toast(text, "bad");
      }
      return;
    }
    dialog().close();
    const destination = reply?.page?.getElementById("destination")?.getAttribute("href");
    if (destination) {
      withStorage(() => sessionStorage.setItem(OUTCOME_KEY, outcome));
      location.assign(destination);
      return;
    }
    tickAll(false);
    await refresh();
    toast(outcome, "good");
  }

  /** @param {SubmitEvent} event */
  function onSubmit(event) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const isAsking = form === byId("action-form");
    if (!isAsking && !dialog().contains(form)) {
      return;
    }
    event.preventDefault();
    if (!isPosting) {
      void (isAsking ? ask(form, /** @type {HTMLButtonElement} */ (event.submitter)) : answer(form));
    }
  }

  // Selecting rows

  function checkboxes() {
    return [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("td.select input"))];
  }

  /** @param {boolean} isTicked */
  function tickAll(isTicked) {
    for (const checkbox of checkboxes()) {
      checkbox.checked = isTicked;
    }
    showSelection();
  }

  function showSelection() {
    const ticked = checkboxes().filter((checkbox) => checkbox.checked).length;
    for (const bar of document.querySelectorAll(".selection-bar")) {
      const all = /** @type {HTMLInputElement} */ (bar.querySelector(".select-all"));
      all.checked = ticked === checkboxes().length;
      all.indeterminate = ticked > 0 && !all.checked;
      bar.querySelector(".selection-count")?.replaceChildren(ticked ? `${ticked} selected` : "Select all");
      for (const button of bar.querySelectorAll("button")) {
        button.disabled = ticked === 0 && button.formAction.includes("selection=");
      }
    }
  }

  // The theme, the pointer and the keyboard

  function toggleTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    // Choosing what the system has means following the system again.
    const theme = chosen === system ? "" : chosen;
    root.dataset.theme = theme;
    withStorage(() => localStorage.setItem(THEME_KEY, theme));
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.matches("#live")) {
      togglePause();
    } else if (target.matches("#theme")) {
      toggleTheme();
    } else if (target.matches("dialog .cancel")) {
      event.preventDefault();
      dialog().close();
    } else if (target instanceof HTMLInputElement && target.matches(".select-all")) {
      tickAll(target.checked);
    } else if (target.matches("td.select input")) {
      showSelection();
    } else if (target.matches("time[title]")) {
      // A finger cannot hover.
      toast(`${new Date(target.title).toLocaleString()} here, ${target.title} in UTC`, "good");
    }
  }

  /** @param {EventTarget | null} element */
  function isTyping(element) {
    return element instanceof Element && element.matches("input:not([type=checkbox]), select");
  }

  /** @param {number} step 1 for the next row, or -1 for the one before */
  function focusRow(step) {
    const controls = "input, a, button";
    const rows = [...document.querySelectorAll("main tbody tr")].filter((row) => row.querySelector(controls));
    const current = rows.findIndex((row) => row.contains(document.activeElement));
    /** @type {HTMLElement | null | undefined} */ (rows[Math.max(0, current + step)]?.querySelector(controls))?.focus();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (isTyping(event.target) || dialog().open || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    if (event.key === "/") {
      event.preventDefault();
      byId("search").focus();
    } else if (event.key === "j" || event.key === "k") {
      focusRow(event.key === "j" ? 1 : -1);
    }
  }

  function start() {
    // The page for signing in has no frame.
    if (!document.getElementById("action-form")) {
      return;
    }
    document.addEventListener("submit", onSubmit);
    document.addEventListener("click", onClick);
    document.addEventListener("keydown", onKey);
    document.addEventListener("visibilitychange", refreshIfWatched);
    for (const current of document.querySelectorAll(".tabs [aria-current]")) {
      const strip = /** @type {HTMLElement} */ (current.parentElement);
      strip.scrollLeft = current.getBoundingClientRect().right - strip.getBoundingClientRect().right + 40;
    }
    const outcome = withStorage(() => sessionStorage.getItem(OUTCOME_KEY));
    if (outcome) {
      withStorage(() => sessionStorage.removeItem(OUTCOME_KEY));
      toast(outcome, "good");
    }
    showSelection();
    scheduleRefresh();
  }

  // This runs before the body is drawn, so that the wrong theme never flashes.
  root.classList.add("has-script");
  root.dataset.theme = withStorage(() => localStorage.getItem(THEME_KEY)) ?? "";
  document.addEventListener("DOMContentLoaded", start);
})();
