// Building the page. Strings only ever become text nodes, so pasted text stays text.

const EXCERPT_MAX = 120;

/**
 * @param {string} tagAndClasses such as "span.badge"
 * @param {...(Node | string | false)} children false is left out
 */
export function element(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const result = document.createElement(tag);
  result.classList.add(...classes);
  result.append(...children.filter((child) => child !== false));
  return result;
}

/**
 * Like `replaceChildren`, but children that stay are not touched, and so not laid out again.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(/** @type {Element[]} */ (children));
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * A line that opens. What it hides is built on demand, so that a thousand ids appear at once.
 * @param {HTMLElement} summary
 * @param {() => HTMLElement} content
 */
export function disclosure(summary, content, isOpen = false) {
  const view = /** @type {HTMLDetailsElement} */ (element("details", summary));
  const fill = () => view.children.length === 1 && view.append(content());
  view.addEventListener("toggle", fill);
  view.open = isOpen;
  if (isOpen) fill();
  return view;
}

/**
 * Shortened, with the characters spelled out that would hide or reorder others.
 * @param {string} text
 */
export function excerpt(text) {
  const shown = text.slice(0, EXCERPT_MAX).replace(/[\p{C}\p{M}\p{Zl}\p{Zp}]/gu, (hidden) => {
    return `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  });
  return text.length > EXCERPT_MAX ? `${shown}…` : shown;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const result = element("button", label);
  result.setAttribute("type", "button");
  result.addEventListener("click", action);
  return result;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether it was copied
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP has no navigator.clipboard, but may still use the old command.
    const supply = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

/**
 * @param {string} what for screen readers
 * @param {() => string} text
 */
export function copyButton(what, text) {
  const result = button("Copy", async () => {
    const outcome = (await copy(text())) ? "Copied" : "Not allowed";
    result.textContent = byId("announcer").textContent = outcome;
    setTimeout(() => {
      result.textContent = "Copy";
      byId("announcer").textContent = "";
    }, 1500);
  });
  result.ariaLabel = `Copy ${what}`;
  return result;
}

/** @param {[label: string, value: string][]} entries */
export function copyableList(entries) {
  const rows = entries.flatMap(([label, value]) => [
    element("dt", label),
    element(
      "dd",
      element("code", value),
      copyButton(label, () => value),
    ),
  ]);
  return element("dl.values", ...rows);
}

/**
 * Runs `action`, and shows its summary or its error in a status line.
 * @param {string} statusId
 * @param {() => string} action
 * @returns {boolean} whether it succeeded
 */
export function report(statusId, action) {
  const status = byId(statusId);
  try {
    status.textContent = action();
    status.className = "quiet";
    return true;
  } catch (error) {
    status.textContent = error instanceof Error ? error.message : String(error);
    status.className = "problem";
    return false;
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
